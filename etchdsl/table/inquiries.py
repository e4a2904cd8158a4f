"""Answer `look`, `why`, `why not` and `hint`. None of them changes the game, or tells a seat what it cannot know."""

from collections.abc import Iterator
from pathlib import PurePath

from rich.text import Text

from etchdsl.diagnostics import Place, UsageFault, suggest
from etchdsl.game import State
from etchdsl.game.faces import as_printed
from etchdsl.game.parts import CardView, Explanation, View, ZoneView
from etchdsl.game.questions import matches
from etchdsl.table import cards
from etchdsl.table.cards import Painter, counter_name
from etchdsl.table.lettering import (
    ACCENT,
    DOT,
    MARK,
    QUIET,
    STRONG,
    TRAIT,
    Lines,
    beside,
    counted,
    flow,
    headed,
    indented,
    labelled,
    padded,
    spoken,
    text,
    tinted,
    wrap,
)
from etchdsl.table.menu import Menu

_MOST_STEPS = 300
_DEEPEST = 14


def look(painter: Painter, state: State, seat: int, words: str, menu: Menu | None, width: int) -> Lines:
    game, view, wanted = state.game, state.view(seat), spoken(words.casefold()).removeprefix("at ").strip()
    if wanted in ("all", "table"):
        return _everything(painter, view, width)
    in_sight = [(spoken(label).casefold(), card) for label, card in view.shown if isinstance(card, CardView)]
    in_sight += [("", card) for zone in view.zones for card in zone.cards if card]
    if menu and (choice := menu.keys.get(wanted)):
        if choice.card is None:
            raise UsageFault(f"Answer {wanted} is not about a card.")
        return _card(painter, choice.card.id, [choice.card], width)
    zones = [zone for zone in view.zones if wanted in (spoken(zone.name).casefold(), spoken(zone.owner).casefold())]
    labelled_cards = [card for label, card in in_sight if label == wanted]
    if zones and not labelled_cards:
        return [line for zone in zones for line in _zone(painter, zone, state.players, width)]
    every = [card for listed in game.cards.by_type.values() for card in listed if card.copies]
    names = {card.id: [spoken(card.id).casefold(), game.naming.titles[card.id].casefold()] for card in every}
    traits = {spoken(name).casefold(): trait for name, trait in game.rules.traits.items()}
    found = [card.id for card in labelled_cards] or [id for id in names if wanted in names[id]]
    if not found and wanted in traits:
        trait = traits[wanted]
        return cards.trait_lines(trait.name, trait.text, width) + [text(f"  {_where(trait.place)}", QUIET)]
    if not found:
        partly = [id for id in names if any(wanted in name for name in names[id])]
        found = [id for id in partly if any(card.id == id for _, card in in_sight)] or partly
    if len(found) > 1 and not labelled_cards:
        titles = [game.naming.titles[id] for id in found]
        raise UsageFault("Which one? " + ", ".join(titles[:12]) + (", and more" if titles[12:] else ""))
    if not found:
        known = [*(name for each in names.values() for name in each), *traits, *(zone.name for zone in view.zones)]
        raise UsageFault(f'There is no card, zone or trait called "{words}". {suggest(wanted, known, " ")}'.strip())
    return [line for id in found for line in _card(painter, id, [c for _, c in in_sight if c.id == id], width)]


def _card(painter: Painter, card_id: str, in_sight: list[CardView], width: int) -> Lines:
    faces = as_printed(painter.game, card_id)
    now = in_sight[0] if len({card.key for card in in_sight}) == 1 else None
    pictures = [painter.whole(now if now and now.level == face.level else face) for face in faces]
    if len(faces) == 1:
        return cards.panels([(card_id, pictures[0])], width)
    levels = [
        picture._replace(
            name=f"level {picture.level}",
            short_name=f"level {picture.level}",
            level=None,
            marks=["now", *picture.marks] if now and now.level == picture.level else [],
        )
        for picture in pictures
    ]
    drawn = cards.framed(Text(), levels, width, most_rows=len(levels)) or []
    texts = cards.power_lines([power for picture in pictures for power in picture.powers], width)
    return [*wrap(tinted(faces[0].name, STRONG) + text(f"  {card_id}", QUIET), width), *drawn, *texts]


def _owned(owner: str | int | None, name: str, players: int) -> str:
    if owner is None or (isinstance(owner, int) and players == 1):
        return spoken(name)
    return f"Player {owner}'s {spoken(name)}" if isinstance(owner, int) else f"{spoken(owner)} {spoken(name)}"


def _pictures(painter: Painter, zone: ZoneView) -> list[cards.Picture]:
    return cards.stacked([painter.picture(card, on_top=True) for card in zone.cards])


def _zone(painter: Painter, zone: ZoneView, players: int, width: int) -> Lines:
    order = {"pile": ", from the top", "line": ", from the front"}.get(zone.shape, "") * any(zone.cards)
    heading = text(_owned(zone.owner, zone.name, players), STRONG)
    size = text(f": {counted(len(zone.cards), 'card')}{order}")
    if not any(zone.cards):
        return [heading + size + (", face down" if zone.cards else "")]
    pictures = _pictures(painter, zone)
    if not any(picture.entries for picture in pictures):
        return cards.named(heading + size, pictures, width, zone.shape != "zone")
    rows = [line for line in cards.listed(Text(), pictures, width) if line.plain.strip()]
    return [heading + size, *rows, *cards.power_lines([power for each in pictures for power in each.powers], width)]


def _everything(painter: Painter, view: View, width: int) -> Lines:
    players = max([1, *(thing.owner for thing in [*view.zones, *view.counters] if isinstance(thing.owner, int))])  # type: ignore[attr-defined]
    lines = headed(text("phases", STRONG), [text(spoken(phase)) for phase in view.phases], width, text(" › ", QUIET))
    for zone in view.zones:
        heading = text(_owned(zone.owner, zone.name, players), STRONG) + f" ({len(zone.cards)})"
        lines += cards.named(heading, _pictures(painter, zone), width, zone.shape != "zone") if zone.cards else []
    for owner in dict.fromkeys(counter.owner for counter in view.counters):
        pieces = [labelled(counter_name(each), each.text) for each in view.counters if each.owner == owner]
        lines += headed(text(_owned(owner, "counters", players), STRONG), pieces, width, DOT)
    return lines + [line for name, words in view.in_force for line in cards.trait_lines(name, words, width)]


def _where(place: Place) -> str:
    return f"{PurePath(place.file).name}:{place.line}"


def values(state: State) -> list[str]:
    """What `why` can be asked about."""
    singles = (value for value in state.game.rules.values.values() if not value.formula.type.many)
    return [value.name + ("(" if value.parameters else "") for value in singles]


def why(state: State, seat: int, words: str, width: int) -> Lines:
    if not words:
        listed = [text(name.replace("(", "(..)")) for name in values(state)]
        return [text("Ask why of a value, or of CARD.FIGURE:"), *indented(flow(listed, width - 2, ", ", ","), 2)]
    steps = list(_steps(state.why(words, seat), 0, set(), width))
    return (
        steps if len(steps) <= _MOST_STEPS else [*steps[:_MOST_STEPS], text("Ask why of a part for the rest.", QUIET)]
    )


def _steps(step: Explanation, depth: int, told: set[tuple[str, str]], width: int) -> Iterator[Text]:
    """A value that has been explained is only named when it comes again."""
    margin, where = text("│ " * min(depth, _DEEPEST), QUIET), text(_where(step.place), QUIET)
    again = bool(step.steps) and step.kind != "change" and (step.label, step.result) in told
    told.add((step.label, step.result))
    if step.kind == "change":
        line = text(spoken(step.label), TRAIT) + " makes it " + text(step.result, STRONG)
    else:
        line = text(step.label, ACCENT if depth == 0 else "") + " = " + tinted(step.result, STRONG)
        note = "as above" if again else "as it was settled" if step.kind == "settled" else ""
        line += text(f", {note}", QUIET) if note else ""
        line += text(", since it rests on something hidden", QUIET) if step.result == "?" else ""
    *first, last = (margin + part for part in wrap(line, width - margin.cell_len))
    yield from first
    if again:
        yield last
        return
    fits = last.cell_len + where.cell_len + 2 <= width
    yield from [padded(last, width - where.cell_len) + where] if fits else [last, margin + "  " + where]
    formula = (
        step.source.partition(" = ")[2] if step.kind in ("value", "settled") else step.source * (step.kind == "change")
    )
    if formula and (depth <= 1 or step.kind == "change"):
        inner = margin + text("│ " if step.steps else "  ", QUIET)
        yield from (inner + part for part in wrap(text(formula, "italic dim"), width - inner.cell_len))
    for inner_step in step.steps:
        yield from _steps(inner_step, depth + 1, told, width)


def why_not(menu: Menu, words: str, width: int) -> Lines:
    question, wanted = menu.question, words.casefold()
    refusals = [refusal for refusal in question.refusals if matches([refusal.choice], words)] if words else []
    offered = [choice for choice in question.choices if words and wanted in choice.label.casefold()]
    offered = offered or ([menu.keys[wanted]] if wanted in menu.keys else matches(question.choices, words))
    refusals = refusals or [refusal for refusal in question.refusals if wanted in refusal.choice.label.casefold()]
    if not refusals and offered:
        return wrap(text(f"You can: answer {menu.key(offered[0])} is {offered[0].label}."), width)
    if not refusals:
        lead = f'"{words}" is not among the things that this choice is about:' if words else "No rule refuses anything:"
        return wrap(text(lead), width) + _cited(menu.state, question.place, width)
    lines: Lines = []
    for place, reason in dict.fromkeys((refusal.place, refusal.reason) for refusal in refusals):
        labels = [each.choice.label for each in refusals if (each.place, each.reason) == (place, reason)]
        lines += wrap(text("; ".join(labels[:30]) + ": ", STRONG) + text(reason), width) + _cited(
            menu.state, place, width
        )
    return lines


def _cited(state: State, place: Place, width: int) -> Lines:
    return indented(wrap(text(f"{_where(place)}  {state.game.report.source(place).strip()}", QUIET), width - 2), 2)


def hint(menu: Menu, seed: int, bot: str, width: int) -> Lines:
    from etchdsl import bots

    best = bots.hint(menu.state, seed, bot)[:3]
    answers = [text(f" {menu.key(each.choice)} ", ACCENT) + tinted(each.choice.label) for each in best]
    rows = beside([answers, [text(each.text, QUIET if n else MARK) for n, each in enumerate(best)]], "  ")
    return [text("Best first, from what you can know:"), *(line for row in rows for line in wrap(row, width))]
