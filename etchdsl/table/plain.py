"""A plain table."""

import click

from etchdsl.diagnostics import UsageFault
from etchdsl.game import State
from etchdsl.game.naming import figure_text
from etchdsl.game.parts import CardView, Explanation


def _card(card: CardView | None) -> str:
    if card is None:
        return "?"
    figures = [f"{name} {figure_text(figure)}" for name, figure in card.printed.items() if figure not in (None, [])]
    figures += [f"{name} now {value}" for name, value in card.changed.items()]
    figures += [f"{counter.name} {counter.text}" for counter in card.counters if not counter.at_start]
    return f"{card.name}{f' @{card.level}' if card.level else ''}: {', '.join(figures)}"


def _explain(step: Explanation, depth: int = 0) -> None:
    click.echo(f"{'  ' * depth}{step.label} = {step.result}  ({step.place})")
    for inner in step.steps:
        _explain(inner, depth + 1)


def _show(state: State, seat: int) -> None:
    view = state.view(seat)
    click.echo(f"\n--- Player {seat}: {' > '.join(view.phases)}")
    for zone in view.zones:
        if known := [card for card in zone.cards if card]:
            click.echo(f"{zone.owner or ''} {zone.name} ({len(zone.cards)})".strip())
            click.echo("\n".join(f"    {_card(card)}" for card in known))
    click.echo(", ".join(f"{c.owner or ''} {c.name} {c.text}".strip() for c in view.counters if not c.at_start))
    for label, thing in view.shown:
        click.echo(f"{label} {thing if isinstance(thing, str) else _card(thing)}".strip())


def play(state: State) -> None:
    earlier: list[State] = []
    while True:
        seat = state.question.seat if state.question else 0
        for event in state.events:
            if text := event.text(seat):
                click.echo(text)
        if not state.question:
            click.echo(state.result)
            return
        _show(state, seat)
        click.echo(state.question.prompt)
        for number, choice in enumerate(state.choices, 1):
            click.echo(f"{number:>3}. {choice.label}   {'; '.join(state.preview(choice).shown)}")
        while True:
            try:
                words = input("> ").strip()
                if words == "quit":
                    return
                if words == "undo" and earlier:
                    state = earlier.pop()
                elif words.startswith("why "):
                    _explain(state.why(words[4:], seat))
                    continue
                else:
                    numbered = {str(number): choice for number, choice in enumerate(state.choices, 1)}
                    choice = numbered.get(words) or state.find(words)
                    earlier.append(state.copy())
                    state.choose(choice)
                break
            except EOFError:
                return
            except UsageFault as fault:
                click.echo(fault)
