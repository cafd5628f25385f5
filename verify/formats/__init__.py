"""Test folders, zips and packages, read and written. Knows nothing of the game."""
