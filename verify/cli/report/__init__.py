"""Results out: text and JSON."""
