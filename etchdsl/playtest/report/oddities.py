"""Findings about what is used: rules that never come up, choices that are not choices, and cards nobody picks."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator
from functools import partial
from typing import NamedTuple

from etchdsl.diagnostics import Place, counted
from etchdsl.playtest.estimates import RISK, rate
from etchdsl.playtest.inventory import MenuEntry, TraitEntry
from etchdsl.playtest.replays import settings
from etchdsl.playtest.report.counting import A_CARD, Count, Counts, Role
from etchdsl.playtest.report.remarks import Opinion, Rank, Remark, agrees, opens, quoted, second_opinion, value_name
from etchdsl.playtest.report.runs import Run
from etchdsl.playtest.report.study import Study
from etchdsl.playtest.wording import listed, percent, plain

ENOUGH = 20  # games in which something was possible, before its absence means anything
HARDLY = 0.02  # of the times that an answer is open
ROLE_IN_USE = 0.15  # a role in which the usual card is picked less, such as a way to give one up, has no rejects


def oddities(study: Study) -> Iterator[Remark]:
    if not study.main.outcomes.finished.any():
        return
    for name, trait in study.inventory.traits.items():
        yield from _trait(study, name, trait)
    for name, place in study.inventory.phases.items():
        came_up = partial(_first, ("began", name))
        yield from _absent(study, Rank.DEAD_RULE, f"The phase {plain(name)} never begins", came_up, place)
    for place, menu in study.inventory.menus.items():
        yield from _menu(study, place, menu)
    for reason, place in study.inventory.endings.items():
        yield from _absent(
            study, Rank.NO_CHOICE, f"No game ends with {quoted(reason)}", partial(_ending, reason), place
        )
    for case in study.inventory.cases:
        if (tested := _first(("ran", case.test), study.main)) is not None:
            where = f"In the trait {plain(case.trait)}, the" if case.trait else "The"
            headline = f"{where} test “{case.test_text}” never {'holds' if case.holds else 'fails'}"
            rank, came_up = Rank.DEAD_RULE if case.trait else Rank.NO_CHOICE, partial(_first, ("ran", case.start))
            yield from _absent(
                study, rank, headline, came_up, case.test, "So the lines for that case never run.", tested
            )
    for role, uses in roles(study.main.counts).items():
        yield from _role(study, role, uses)


def _first(key: tuple[Hashable, ...], run: Run) -> int | None:
    count = run.counts.of(*key)
    return count.first if count.games else None


def _ending(reason: str, run: Run) -> int | None:
    return run.outcomes.example(run.outcomes.ended(reason))


def _absent(
    study: Study,
    rank: Rank,
    headline: str,
    came_up: Callable[[Run], int | None],
    place: Place,
    detail: str = "",
    near: int | None = None,
) -> Iterator[Remark]:
    """Nothing, if it comes up in the main run. `near` is a game in which it had its best chance."""
    main, runs = study.main, study.runs()
    run, number = next(((run, number) for run in runs if (number := came_up(run)) is not None), (None, None))
    if run is main:
        return
    headline += "." * (not headline.endswith((".”", "?”", "!”")))
    if run is None:
        detail = (
            f"{detail} It did not come up in {sum(run.games for run in runs):,} games, with any bot or option tried."
        )
        yield Remark(rank, "unused", headline, detail.strip(), opens(study, main.job, near), place)
    elif run.job.bots[0] != study.bot:
        opinion = Opinion(True, f"It does come up for the {run.job.bots[0]} bot.")
        detail = f"{detail} That holds for the {study.bot} bot's {counted(main.games, 'game')}."
        yield Remark(Rank.NOTE, "unused", headline, detail.strip(), opens(study, run.job, number), place, opinion)
    else:
        options = {name: value for name, value in run.job.options.items() if value != study.value_of(name)}
        detail = f"That holds under these options. It does come up with {listed(settings(options))}."
        yield Remark(Rank.NOTE, "unused", headline, detail, opens(study, run.job, number), place)


def _trait(study: Study, name: str, trait: TraitEntry) -> Iterator[Remark]:
    offers = [
        ("listed", place, name, branch.text)
        for place, menu in study.inventory.menus.items()
        for branch in menu.branches
        if branch.trait == name
    ]

    def came_up(run: Run) -> int | None:
        return next((number for key in [("acted", name), *offers] if (number := _first(key, run)) is not None), None)

    called = f"{trait.word} {plain(name)}"
    if trait.word == "trait" and not trait.carriers:
        yield Remark(
            Rank.DEAD_RULE, "unused", f"No card has the {called}, so it never takes effect.", place=trait.place
        )
    elif trait.word == "variant" and not study.value_of(name):
        tried = [run for run in study.runs() if run.job.options.get(name)]
        if tried and all(came_up(run) is None for run in tried) and trait.has_lines:
            headline = f"The {called} never takes effect, even when it is on."
            yield Remark(Rank.DEAD_RULE, "unused", headline, "", opens(study, tried[0].job, 0), trait.place)
    elif trait.has_lines or (trait.word == "trait" and not trait.tested):
        titles = [study.inventory.cards[card].title for card in trait.carriers]
        seen = [number for card in trait.carriers if (number := _first(("seen", card), study.main)) is not None]
        detail = f"It is on {listed(titles)}." * bool(titles)
        detail += " Its own lines never act, though other rules ask for it with `has`." * trait.tested
        headline = f"The {called} never takes effect"
        yield from _absent(study, Rank.DEAD_RULE, headline, came_up, trait.place, detail, min(seen, default=0))


def _menu(study: Study, place: Place, menu: MenuEntry) -> Iterator[Remark]:
    counts, prompt = study.main.counts, quoted(menu.prompt)
    reached, asked, contested = (counts.of(sort, place) for sort in ("reached", "asked", "contested"))
    if not reached.games:
        yield from _absent(
            study, Rank.DEAD_RULE, f"Play never reaches the choice {prompt}", partial(_first, ("reached", place)), place
        )
        return
    if not asked.games and reached.games >= ENOUGH:
        detail = f"It had only one answer each of the {reached.times:,} times that it came up."
        other = next((run for run in study.by_bot.values() if run.counts.of("asked", place).games), None)
        opinion = other and Opinion(True, f"The {other.job.bots[0]} bot does get a choice here.")
        commands = opens(study, study.main.job, reached.first)
        yield Remark(Rank.NO_CHOICE, "choices", f"{prompt} is never a real choice.", detail, commands, place, opinion)
    usual = favourite(counts, place)
    settled = (
        usual
        and usual[0][2] != A_CARD
        and contested.games >= ENOUGH
        and usual[1].times >= (1 - HARDLY) * contested.times
    )
    if usual and settled:
        part = usual[1].times / contested.times
        headline = f"{prompt} {'always' if part == 1 else 'nearly always'} gets the same answer."
        detail = f"It is {answer_name(study, *usual[0])} in {percent(part)} of {counted(contested.times, 'choice')}."
        opinion = _same_rate(study, ("answered", place, *usual[0]), ("contested", place), part, "gives that answer")
        yield Remark(
            Rank.NO_CHOICE, "choices", headline, detail, opens(study, study.main.job, contested.first), place, opinion
        )
    for text, trait, at in dict.fromkeys(menu.branches):
        key = place, trait, text
        offered, taken = counts.of("open", *key), counts.of("taken", *key)
        if trait and not counts.of("acted", trait).games and not counts.of("listed", *key).games:
            continue  # the remark on its trait covers it
        headline = f"The answer {quoted(text)} is never offered in {prompt}"
        yield from _absent(study, Rank.DEAD_RULE, headline, partial(_first, ("listed", *key)), at, near=reached.first)
        plenty = offered.games >= ENOUGH and offered.times >= 1 / HARDLY
        if not settled and plenty and taken.times <= HARDLY / 4 * offered.times:
            part = taken.times / offered.times
            headline = f"The answer {quoted(text)} is {'hardly ever' if part else 'never'} taken."
            detail = (
                f"The {study.bot} bot took it in {taken.times:,} of {counted(offered.times, 'chance')}, in {prompt}"
            )
            opinion = _same_rate(study, ("taken", *key), ("open", *key), part, "takes it")
            yield Remark(
                Rank.NO_CHOICE, "choices", headline, detail, opens(study, study.main.job, offered.first), at, opinion
            )


def favourite(counts: Counts, place: Place) -> tuple[tuple[str | None, str, object], Count] | None:
    """A menu's commonest answer, as its trait, branch and subject."""
    answers = ((key[1:], count) for key, count in counts.each("answered") if key[0] == place)
    return max(answers, key=lambda answer: (answer[1].times, str(answer[0])), default=None)


def answer_name(study: Study, trait: str | None, branch: str, subject: object) -> str:
    bare = branch.count("{") == 1 and branch[0] + branch[-1] == "{}"
    if subject is None or subject == A_CARD:
        return "one of the cards" if bare and subject == A_CARD else quoted(branch)
    named = value_name(study, subject)
    return quoted(named) if bare else f"{quoted(branch)} ({named})"


def _same_rate(
    study: Study, hit: tuple[Hashable, ...], chance: tuple[Hashable, ...], ours: float, does: str
) -> Opinion | None:
    """For a rate near never or always. Choices within a game are alike, so the interval counts games."""

    def judge(bot: str, run: Run) -> Opinion | None:
        chances = run.counts.of(*chance)
        if chances.games < ENOUGH / 2:
            return None
        theirs = run.counts.of(*hit).times / chances.times
        bounds = rate(round(theirs * chances.games), chances.games)
        if abs(theirs - ours) <= 2.5 * HARDLY:
            return agrees(bot)
        differs = not bounds.low <= ours <= bounds.high
        return Opinion(True, f"The {bot} bot {does} {percent(theirs)} of the time.") if differs else None

    return second_opinion(study, judge)


class Use(NamedTuple):
    offered: Count
    picked: Count

    @property
    def rate(self) -> float:
        return self.picked.times / self.offered.times


def roles(counts: Counts) -> dict[Role, dict[str, Use]]:
    """In the order of the rules, and within each by card."""
    found: dict[Role, dict[str, Use]] = defaultdict(dict)
    for (role, card), offered in sorted(counts.each("offered"), key=lambda entry: (entry[0][0].place, str(entry[0]))):
        found[role][card] = Use(offered, counts.of("picked", role, card))
    return found


def usual_rate(uses: dict[str, Use]) -> float:
    return sum(use.picked.times for use in uses.values()) / sum(use.offered.times for use in uses.values())


def _role(study: Study, role: Role, uses: dict[str, Use]) -> Iterator[Remark]:
    usual, risk = usual_rate(uses), RISK / len(uses)
    known = {card: use for card, use in uses.items() if use.offered.games >= ENOUGH}
    bounds = {card: rate(round(use.rate * use.offered.games), use.offered.games, risk) for card, use in known.items()}
    rejects = [
        card for card in known if usual >= ROLE_IN_USE and known[card].rate < usual / 8 and bounds[card].high < usual
    ]
    darlings = [card for card in known if known[card].rate > max(0.95, 1.5 * usual) and bounds[card].low > usual]
    for cards, how, sign in ((rejects, "hardly ever", 1), (darlings, "nearly always", -1)):
        if not cards:
            continue
        cards.sort(key=lambda card: sign * known[card].rate)
        lead, menu = known[cards[0]], study.inventory.menus[role.place]
        titles = listed([study.inventory.cards[card].title for card in cards], 4)
        headline = f"{titles} {'are' if cards[1:] else 'is'} {how} picked in {quoted(menu.prompt)}"
        figures = listed([percent(known[card].rate) for card in cards[: 4 if len(cards) <= 4 else 3]])
        detail = f"Offered as “{plain(role.name)}”, {'they are' if cards[1:] else 'it is'} picked {figures} of the time"
        detail += f", and the usual card {percent(usual)}."
        opinion = _same_rate(
            study,
            ("picked", role, cards[0]),
            ("offered", role, cards[0]),
            lead.rate,
            f"picks {study.inventory.cards[cards[0]].title}",
        )
        yield Remark(
            Rank.CARD_USE,
            "cards",
            headline,
            detail,
            opens(study, study.main.job, lead.offered.first),
            role.place,
            opinion,
        )
