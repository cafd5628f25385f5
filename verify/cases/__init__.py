"""This game's inputs: draws, families, arrangements, and the simpler inputs of one."""
