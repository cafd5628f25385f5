"""From a source file to a command, a measured run and a verdict. Knows nothing of the game."""
