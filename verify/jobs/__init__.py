"""Generate, audit and grade, for any problem."""
