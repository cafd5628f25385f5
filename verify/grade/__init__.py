"""Mark a class, and find each student's mistake."""
