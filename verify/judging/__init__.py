"""The interface to a problem, and from a run to a verdict. Knows nothing of the game."""
