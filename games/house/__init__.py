"""House rules as people meet them: their words, their presets and their form."""
