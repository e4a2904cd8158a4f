"""Work out all that a page needs to know of a game before play. `script/types.d.ts` has its shape.

No place in a file goes in, but for the number of a line at which play can stop.
"""

import base64
from collections.abc import Sequence
from typing import Any

from etchdsl import limits
from etchdsl.bots.batch_kernel import DICE_STREAM
from etchdsl.bots.loops import LATELY
from etchdsl.bots.searcher import Searcher
from etchdsl.cards.wording import figure_text, sentence_case, words
from etchdsl.compiler import sites
from etchdsl.compiler.secrets import masks
from etchdsl.diagnostics import Place, Report, printable
from etchdsl.game import Game
from etchdsl.game.events import TELLING
from etchdsl.game.moments import watched
from etchdsl.game.names import zone_words
from etchdsl.game.options import Options, bounds
from etchdsl.game.views import Viewer
from etchdsl.language import checked
from etchdsl.language.types import PLAYER, Base, Type
from etchdsl.language.walk import walk_rules
from etchdsl.machine import instructions, wasm
from etchdsl.machine import program as cells
from etchdsl.machine.instructions import Region
from etchdsl.machine.program import Channel, Program
from etchdsl.session.relevance import relevance
from etchdsl.web import faces
from etchdsl.web.faces import Json
from etchdsl.web.unplayed import playable_sites

_UNTOLD: Json = {"plain": "", "key": "", "text": "", "short": "", "seat": 0}
_EXPLAINING = (sites.Value, sites.Result, sites.Applied, sites.Settled, sites.FigureRead, sites.CounterRead)


def pack(game: Game, options: Options, report: Report) -> Json:
    """`options` are those that the start screen begins with."""
    rules, relevant, cards = game.rules, relevance(game), faces.CardTypes(game, report)
    views = [name for name in game.program.functions if name.startswith(("view ", "show "))]
    table = wasm.compiled(game.program, ["run", *views], TELLING | Channel.LINES, live=True)
    places = Viewer(game, game.opening(0, {"players": rules.seats[-1]} if "players" in game.options else {}), 0)
    return {
        "title": printable(game.title),
        "table": _module(table, game.program),
        "bots": _bots(game),
        "at": _cells(game),
        "limits": {"steps": limits.STEPS, "number": limits.NUMBER},
        "masks": {"hidden": masks.HIDDEN, "veiled": masks.SEATS},
        "watched": [[region.start, region.size] for region in watched(game)],
        "opening": _numbers(game.opening(0, options)),
        "sites": [_site(game, site) if site is not None else {} for site in playable_sites(game.plan)],
        "things": _things(game),
        "cards": {name: cards.type(name) for name in game.schema.card_types},
        "pictures": cards.pictures,
        "options": _options(game, options),
        "players": game.players(options),
        "teams": game.schema.kinds["Team"] if rules.teams else [],
        "scored": "score" in rules.values,
        "ownSquares": game.naming.own_squares,
        "relevance": {name: sorted(getattr(relevant, name)) for name in ("heaps", "recorded")}
        | {name: fact for name, fact in relevant._asdict().items() if isinstance(fact, bool)},
        "shows": [_show(game, show) for show in rules.shows],
        "rings": places.rings(),
        "grids": [grid._asdict() for grid in places.grids()],
        "phases": [
            {"name": name, "during": region.start, "slot": game.plan.layout.phase_slots[phase]}
            for name, (phase, region) in zip(game.program.phases, game.plan.layout.during.items(), strict=True)
        ],
    }


# The program


def _numbers(numbers: Sequence[int]) -> str:
    """JSON's own numbers would not keep 64 bits."""
    return " ".join(f"{number:d}" for number in numbers)


def _module(module: wasm.Wasm, program: Program) -> Json:
    sizes = {"stateCells": len(program.opening), "scratchCells": program.scratch_cells, "noteCells": module.note_cells}
    return {
        "code": base64.b64encode(module.code).decode(),
        "entries": module.entries,
        "figures": _numbers(program.table),
        **sizes,
    }


def _bots(game: Game) -> Json:
    searcher = Searcher(game, "interpreter")  # which compiles nothing until it is called
    return {
        "module": _module(wasm.compiled(searcher.program, searcher.entries, searcher.channels), searcher.program),
        "names": searcher.kernel.bots,
        "diary": int(searcher.channels),
        "decide": searcher.kernel.space.name("decide"),
        "watch": searcher.kernel.space.name("watch"),
        "stream": DICE_STREAM,
        "lately": {"size": LATELY, "sites": searcher.watch.sites.start, "answers": searcher.watch.answers.start},
    }


def _cells(game: Game) -> Json:
    """Where things lie in the memories, by their names in `machine/`."""
    named = {name: each for name, each in (vars(instructions) | vars(cells)).items() if isinstance(each, Region)}
    others = {"SCORES": game.program.scores, "SECRET": game.plan.layout.secret, "SLOTS": game.plan.layout.slots}
    return {name: each.start for name, each in (named | others).items()}


def _site(game: Game, site: sites.Site) -> Json:
    found: Json = {"is": type(site).__name__}
    match site:
        case sites.Fault():
            message = printable(site.message.replace("WORDS", game.quote(site.place)))
            return found | {"message": message, "line": site.place.line}
        case sites.Zone():
            found["words"] = zone_words(site.name)
        case sites.Choice():
            unsettled = game.plan.secrecy.effects.unsettled_phases(site.prompt)
            found["unsettled"] = [phase.name for phase in unsettled]
    return found if isinstance(site, _EXPLAINING) else found | _plain(site)


def _plain(value: Any) -> Any:
    match value:
        case Place():
            return None
        case Type():
            names = {number: words(value.word(number)) for _, number in value.names}
            kept = {"many": bool(value.many), "optional": value.optional, "names": names}
            return {"base": value.base.value, "name": value.name, **kept}
        case str():
            return printable(value)
        case tuple() if hasattr(value, "_asdict"):
            return {name: _plain(part) for name, part in value._asdict().items() if name != "place"}
        case tuple():
            return list(map(_plain, value))
    return value


# Names


def _things(game: Game) -> dict[str, list[Json]]:
    """By type and cell, the words for all but numbers."""
    naming, tables = game.naming, game.plan.tables
    sizes = {Type(Base.FLAG, "flag"): 2, Type(Base.TEXT, "text"): len(naming.texts), PLAYER: tables.size(PLAYER)}
    sizes |= {Type(Base.KIND, name): len(members) for name, members in game.schema.kinds.items()}
    sizes |= {Type(Base.CARD, name): len(pieces) for name, pieces in tables.pieces.items()}
    sizes |= {Type(Base.GROUP, name): len(groups) for name, groups in tables.groups.items()}
    things: dict[str, list[Json]] = {
        type.name: [
            {
                "plain": naming.plain(cell, type),
                "key": naming.key(cell, type),
                "text": naming.text(cell, type),
                "short": naming.short_text(cell, type),
                "seat": naming.seat_of(cell, type),
                "look": faces.look(game, type, cell),
            }
            for cell in range(size)
        ]
        for type, size in sizes.items()
    }
    # The figures that the rules never read may be notes or paths. A card's face brings those that it shows.
    read = _read_figures(game)
    kept = {"text": {*game.rules.texts, *(piece.card.name for each in tables.pieces.values() for piece in each), *read}}
    kept |= dict.fromkeys(tables.groups, read)
    for name, texts in kept.items():
        things[name] = [thing if thing["plain"] in texts else _UNTOLD for thing in things[name]]
    return things


def _read_figures(game: Game) -> set[str]:
    """The texts and groups, in words, that the cards have in a field which the rules read."""
    rules, schema = game.rules, game.schema
    fields = {node.field for node in walk_rules(rules) if isinstance(node, checked.Figure)}
    fields |= {*rules.revealed, *rules.changed_fields}
    holders = [(schema.groups[name], group) for name, groups in game.plan.tables.groups.items() for group in groups]
    for name, cards in game.cards.by_type.items():
        holders += [(schema.card_types[name].fields, face) for card in cards for face in card.faces.values()]
    figures = (face[name] for declared, face in holders for name, field in declared.items() if field in fields)
    items = (item for figure in figures for item in (figure if isinstance(figure, list) else [figure]))
    return {item if isinstance(item, str) else figure_text(item) for item in items}


def _options(game: Game, given: Options) -> list[Json]:
    found: list[Json] = []
    for name, option in game.options.items():
        counter = game.rules.options.get(name)
        cell = game.plan.layout.counters[counter].start if counter else cells.PLAYERS.start
        type = counter.type if counter else Type(Base.NUMBER, "number")
        codes = [game.plan.tables.encode(value, type) for value in option.values]
        values = [
            {"value": value, "cell": code, "text": game.naming.text(code, type)}
            for value, code in zip(option.values, codes, strict=True)
        ]
        about: Json = {"name": name, "label": sentence_case(words(name)), "help": printable(option.help)}
        about |= {"usual": given.get(name, option.default), "at": cell}
        found.append(about | {"values": values, "bounds": None if values else bounds(game.rules, name)})
    return found


# What a view reads from a position


def _show(game: Game, show: checked.Show) -> Json:
    if isinstance(show.thing, checked.Text):
        return {"isAim": show.is_aim, "label": "", "cards": None}
    is_cards = show.thing.type.base is Base.CARD and not show.is_aim
    label = printable(game.quote(show.thing.place))
    return {"isAim": show.is_aim, "label": label, "cards": show.thing.type.name if is_cards else None}
