"""Old scores: brings a family's spreadsheets in as finished games, and takes its games out again."""
