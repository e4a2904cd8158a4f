"""One page about a game: `study` plays, the three modules of findings judge, and `page` writes."""
