"""Where old scores plug into the core and the families."""
