"""From selected cases to certified judge data on disk."""
