"""Playtesters' games in tables: for a page, the terminal and JSON."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from typing import Any

from etchdsl.diagnostics import counted, printable
from etchdsl.playtest import breakdown_text
from etchdsl.playtest.breakdown_text import Table
from etchdsl.playtest.estimates import mean_of, rate
from etchdsl.playtest.replays import settings
from etchdsl.playtest.report.inventory import inventory
from etchdsl.playtest.report.people import Answer, Folder, Played, Version
from etchdsl.playtest.report.template import render
from etchdsl.playtest.usage import clocks
from etchdsl.playtest.wording import about, bold, listed, plain, roughly, unfilled, wrapped

ROWS_PRINTED = 5  # of each table, in the terminal


def _outcome(game: Played) -> str:
    """For the first of its people."""
    if not game.result:
        return "gave up"
    return "won" if game.people[0] in game.result.winners else "drew" if game.result.drawn else "lost"


def _name(version: Version) -> str:
    games = counted(len(version.games), "game")
    if not version.differences:
        return f"{games} of the version that you have now"
    more = len(version.differences[3:])
    since = " ".join(version.differences[:3]) + (f" And {more} more." if more else "")
    return f"{games} of another version. Since then: {since}"


def _results(version: Version) -> Table:
    groups: dict[str, list[Played]] = defaultdict(list)
    for game in version.games:
        options = dict(sorted(game.save.options.items()))
        groups[", ".join([", ".join(game.save.seats), *settings(options)])].append(game)
    counters = clocks([game.phases for game in version.games])
    rows = [["Played by", "Games", "Gave up", "Wins, of those finished", "Mean score"]]
    rows[0] += [f"{plain(clock).capitalize()}s" for clock in counters]
    for name, games in sorted(groups.items()):
        outcomes, finished = Counter(map(_outcome, games)), [game for game in games if game.result]
        scores = Counter(game.result.scores[game.people[0] - 1] for game in finished if game.result)
        tallies = [scores, *(Counter(game.phases[clock] for game in finished) for clock in counters)]
        counts = [str(len(games)), str(outcomes["gave up"]), roughly(rate(outcomes["won"], len(finished)))]
        rows.append([name, *counts, *(about(mean_of(tally) if tally else None) for tally in tallies)])
    return rows if "score" in version.game.rules.values else [row[:4] + row[5:] for row in rows]


def _tally(headings: list[str], cases: Iterable[tuple[tuple[str, ...], str]]) -> Table:
    """Each case is its cells and its file. Commonest first."""
    files = defaultdict(list)
    for cells, file in cases:
        files[cells].append(file)
    rows = sorted(files.items(), key=lambda each: (-len(each[1]), each[0]))
    body = ([*cells, str(len(own)), listed(sorted(set(own)), 3)] for cells, own in rows)
    return [[*headings, "Times", "Saves"], *body]


def _disagreements(version: Version, prompts: dict[Any, str]) -> Table:
    by_menu: dict[object, list[tuple[Answer, str]]] = defaultdict(list)
    for game in version.games:
        for answer in game.answers:
            by_menu[answer.menu].append((answer, game.file))
    rows = []
    for menu, asked in by_menu.items():
        if worse := [(answer, file) for answer, file in asked if answer.better]:
            pairs = Counter((answer.label, answer.better) for answer, _ in worse)
            answer, file = max(worse, key=lambda each: pairs[each[0].label, each[0].better])
            how_often, where = f"{len(worse)} of {len(asked)}", f"{file}, choice {answer.number}"
            cells = [how_often, answer.label, str(answer.better), where]
            rows.append((rate(len(worse), len(asked)).low, [prompts.get(menu, ""), *cells]))
    headings = ["Choice", "Times that the bot objects", "Most often, people chose", "The bot would", "Save"]
    return [headings, *(row for _, row in sorted(rows, reverse=True))]


def tables(version: Version) -> dict[str, Table]:
    """Those that have any rows."""
    games = version.games
    prompts: dict[Any, str] = {place: unfilled(menu.prompt) for place, menu in inventory(version.game).menus.items()}
    lost = (((unfilled(g.result.reason), g.where), g.file) for g in games if g.result and _outcome(g) == "lost")
    left = (((prompts.get(game.question, ""), game.where), game.file) for game in games if not game.result)
    undos = (((plain(undo.phase) or "not noted",), game.file) for game in games for undo in game.save.every_undo)
    comments = [
        [comment.text, plain(comment.phase), f"{game.file}, after choice {comment.after_choice}"]
        for game in games
        for comment in game.save.comments
    ]
    found = {
        "Results": _results(version),
        "Where they lost": _tally(["Ending", "Phase"], lost),
        "Where they gave up": _tally(["Choice", "Phase"], left),
        "Where they undid": _tally(["Phase"], undos),
        "Comments": [["Comment", "Phase", "Save"], *comments],
        "Where they and the bot differ most": _disagreements(version, prompts),
    }
    return {title: table for title, table in found.items() if table[1:]}


def _remarks(folder: Folder) -> list[str]:
    repeats = [f"{file} is not counted, as another save holds the same game." for file in sorted(folder.repeats)]
    return repeats + [f"{file} is left out: {why.removesuffix('.')}." for file, why in sorted(folder.left_out.items())]


def page(title: str, folder: Folder) -> str:
    versions = [
        (_name(each), tables(each), breakdown_text.tables(each.records, each.game.naming.titles))
        for each in folder.versions
    ]
    return render("people.html", {"title": title, "versions": versions, "remarks": _remarks(folder)})


def as_text(title: str, folder: Folder) -> Iterator[str]:
    yield bold(printable(f"{title}: people's games"))
    for version in folder.versions:
        yield from ["", *map(bold, wrapped(printable(_name(version))))]
        for heading, (names, *rows) in tables(version).items():
            yield from ["", heading]
            for first, *cells in rows[:ROWS_PRINTED]:
                rest = "; ".join(f"{name.lower()}: {cell}" for name, cell in zip(names[1:], cells, strict=True) if cell)
                yield from wrapped(printable(f"{first} – {rest}"), "- ")
            if rows[ROWS_PRINTED:]:
                yield f"  The page has {len(rows) - ROWS_PRINTED} more."
    if remarks := _remarks(folder):
        yield from ["", *map(printable, remarks)]


def as_json(folder: Folder) -> dict[str, Any]:
    def entry(game: Played) -> dict[str, Any]:
        return {
            "file": game.file,
            "outcome": _outcome(game),
            "ending": game.result and game.result.reason,
            "phase": game.where,
            "undos": [undo._asdict() for undo in game.save.every_undo],
            "comments": [comment._asdict() for comment in game.save.comments],
            "against_the_bot": [
                {"choice": each.number, "answer": each.label, "bot": each.better}
                for each in game.answers
                if each.better
            ],
        }

    versions = [{"differences": each.differences, "games": list(map(entry, each.games))} for each in folder.versions]
    return {"versions": versions, "repeats": folder.repeats, "left_out": folder.left_out}
