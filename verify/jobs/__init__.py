"""Do the work of the `generate`, `audit`, `grade` and `shrink` commands, for any problem."""
