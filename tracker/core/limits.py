"""The limits past which input is refused."""

MAX_COMBATANTS = 1_000
MAX_EVER_ADDED = 5_000
MAX_NAME = 80
MAX_COMMAND = 4_096
MAX_DICE = 100
MAX_SIDES = 1_000
MAX_NUMBER = 1_000_000
MAX_ITEMS = 100
MAX_IMPORT_BYTES = 1024 * 1024  # of a paste, and of settings, tables and library files
MAX_BESTIARY_BYTES = 20 * 1024 * 1024  # of a file to import
MAX_SAVE_BYTES = 256 * 1024 * 1024
