"""Which cases go into judge data."""

DEFAULT_FILES = 25
MAX_FILES = 200
