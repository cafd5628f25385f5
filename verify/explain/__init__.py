"""Why one answer is what it is: the levels, the greedy's path, and the layers of a BFS."""
