"""This game's answers: the table of methods, certificates and sweeps."""
