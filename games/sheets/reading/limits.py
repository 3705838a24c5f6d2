"""How much one import may hold."""

from games.rules.house import MAX_REAL_SEATS

MEGABYTE = 1024 * 1024
MOST_BYTES = 30 * MEGABYTE
MOST_UNPACKED_BYTES = 300 * MEGABYTE
MOST_ROWS = 300_000  # In all sheets together.
MOST_COLUMNS = 256
MOST_CELLS = 5_000_000  # Rows times columns, in all sheets together.
MOST_SHEETS = 500
MOST_TABLES = 1_000  # Different rows of headings.
MOST_GAMES = 10_000
MOST_PROBLEMS = 100  # Shown at once.
FEWEST_PLAYERS = 2
MOST_PLAYERS = MAX_REAL_SEATS
MOST_POINTS = 9_999
