"""Learn about a game by letting bots play it many times."""
