"""Which cases go into judge data."""
