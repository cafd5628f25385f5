"""How good someone's judge data is."""
