"""One page about a game: study.py plays, findings.py and oddities.py judge, and page.py writes it down."""
