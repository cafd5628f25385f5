"""The user's own problem, from a problem file, a generator, a reference and a checker."""
