"""Make a PDF of a game's cards: `document` is the way in."""
