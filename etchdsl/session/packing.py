"""Pack a game for a save that may be sent to anyone: no folders' names, and of the card files only the cards."""

import posixpath
from contextlib import suppress
from functools import lru_cache

from etchdsl.cards.abilities import without_abilities
from etchdsl.cards.export import export_files
from etchdsl.cards.reading import read_cards
from etchdsl.diagnostics import Report, UsageFault
from etchdsl.game import Game
from etchdsl.game.copying import copied_files, flat_names
from etchdsl.sources import Bundle


@lru_cache(maxsize=1)  # a game is saved at every choice
def packed(game: Game) -> Bundle:
    if game.sources.cards:
        return game.sources.bundle()
    stem = posixpath.splitext(posixpath.basename(game.sources.main))[0]
    names, files = flat_names(game, stem), copied_files(game, stem)
    main = names[game.sources.main]
    schema, cards = without_abilities(game.schema, game.cards)
    if game.changes:  # the save lists these apart
        cards = read_cards(schema, game.sources, Report())
    card_files = {names[source.file] for type in schema.card_types.values() for source in type.sources}
    rules = {name: data for name, data in files.items() if name not in card_files}
    for format in ("csv", "yaml"):  # the first is far quicker, and the second holds more
        with suppress(UsageFault):
            sheets, listing = export_files(schema, cards, format)
            return Bundle(main, "", rules | sheets, {each.type: each.file for each in listing})
    return Bundle(main, "", rules)  # the card files would bring their notes
