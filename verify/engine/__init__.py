"""Run solutions, search for failing inputs, and confirm and shrink failures, for any problem."""
