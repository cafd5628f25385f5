"""Shrink an input given only as text: infer its format, remove items, and correct the counts."""
