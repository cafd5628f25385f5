"""From a source file to a command and one measured run. Knows nothing of the game."""
