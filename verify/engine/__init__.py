"""Judge, search, confirm and shrink, for any problem."""
