"""A game as one web page: `etch publish` and `etch play --web`.

`pack` gathers all that is known before play, `faces` the cards among it, and `page` writes it out with the script.
`script/play/` reads the program's notes as `game/` and `session/` do, and `script/page/` draws.
"""
