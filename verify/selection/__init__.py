"""Which cases go into judge data."""

DEFAULT_FILES = 30
MAX_FILES = 200
