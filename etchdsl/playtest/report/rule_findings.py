"""Findings about the rules: those that never come up, and choices that are not choices."""

from collections.abc import Callable, Iterator
from functools import partial

from etchdsl.diagnostics import Place, counted
from etchdsl.playtest.replays import settings
from etchdsl.playtest.report.counts import A_CARD, Key
from etchdsl.playtest.report.factors import OUTSIDE
from etchdsl.playtest.report.finding import ENOUGH, Finding, Opinion, Rank, opinion_on_rate
from etchdsl.playtest.report.inventory import Answer, Case, Menu, Trait
from etchdsl.playtest.report.runs import Run
from etchdsl.playtest.report.study import Study
from etchdsl.playtest.wording import listed, percent, plain, quoted, sentences

PLENTY = 200  # games, for a headline about what never came up
HARDLY = 0.02  # of the times that an answer is open

Search = Callable[[Run], int | None]  # gives a game of the run in which something came up


def find(study: Study) -> Iterator[Finding]:
    for name, trait in study.inventory.traits.items():
        yield from _trait(study, name, trait)
    for name, place in study.inventory.phases.items():
        headline = f"The phase {plain(name)} never begins"
        yield from _absent(study, headline, place, _counted(("began", name)))
    for place, menu in study.inventory.menus.items():
        yield from _menu(study, place, menu)
    for reason, place in study.inventory.endings.items():
        headline = f"No game ends with {quoted(reason)}"
        yield from _absent(study, headline, place, partial(_ending, reason), Rank.NO_CHOICE)
    for case in study.inventory.cases:
        yield from _case(study, case)


def _counted(*keys: Key) -> Search:
    def search(run: Run) -> int | None:
        counts = (run.counts.of(*key) for key in keys)
        return next((count.first for count in counts if count.games), None)

    return search


def _ending(reason: str, run: Run) -> int | None:
    return run.example(run.ended(reason))


def _absent(
    study: Study,
    headline: str,
    place: Place,
    search: Search,
    rank: Rank = Rank.DEAD_RULE,
    detail: str = "",
    near: int | None = None,
) -> Iterator[Finding]:
    """Nothing, if it comes up in the main run. `near` is a game in which it had its best chance."""
    runs = study.runs()
    run = next((run for run in runs if search(run) is not None), None)
    if run is study.main or study.main.games < ENOUGH:
        return
    if not headline.endswith((".”", "?”", "!”")):
        headline += "."
    if run is None:
        games = sum(run.games for run in runs)
        never = f"It did not come up in {games:,} games, with any bot or option tried."
        rank = Rank.NOTE if study.cut_short or games < PLENTY else rank  # it may only be rare, or need another option
        yield Finding(rank, "unused", headline, sentences(detail, never), study.opens(near), place)
        return
    if run.job.bots[0] != study.bot:
        opinion = Opinion(True, f"It does come up for the {run.job.bots[0]} bot.")
        games_played = counted(study.main.games, "game")
        detail = sentences(detail, f"That holds for the {study.bot} bot's {games_played}.")
    else:
        opinion = None
        others = {name: value for name, value in run.job.options.items() if value != study.value_of(name)}
        detail = f"That holds under these options. It does come up with {listed(settings(others))}."
    commands = study.opens(search(run), run.job)
    yield Finding(Rank.NOTE, "unused", headline, detail, commands, place, opinion)


def _case(study: Study, case: Case) -> Iterator[Finding]:
    tested = study.main.counts.of("ran", case.test)
    if tested.games:
        where = f"In the trait {plain(case.trait)}, the" if case.trait else "The"
        headline = f"{where} test “{case.test_text}” never {'holds' if case.holds else 'fails'}"
        detail = "So the lines for that case never run."
        rank = Rank.DEAD_RULE if case.trait else Rank.NOTE
        search = _counted(("ran", case.start))
        yield from _absent(study, headline, case.test, search, rank, detail, tested.first)


def _trait(study: Study, name: str, trait: Trait) -> Iterator[Finding]:
    offers = [
        ("listed", place, name, answer.text)
        for place, menu in study.inventory.menus.items()
        for answer in menu.answers
        if answer.trait == name
    ]
    search, called = _counted(("acted", name), *offers), f"{trait.word} {plain(name)}"
    if trait.word == "trait" and not trait.carriers:
        headline = f"No card has the {called}, so it never takes effect."
        yield Finding(Rank.DEAD_RULE, "unused", headline, place=trait.place)
    elif trait.word == "variant" and not study.value_of(name):
        tried = [run for run in study.runs() if run.job.options.get(name)]
        if tried and all(search(run) is None for run in tried) and trait.has_lines:
            headline = f"The {called} never takes effect, even when it is on."
            commands = study.opens(0, tried[0].job)
            yield Finding(Rank.DEAD_RULE, "unused", headline, "", commands, trait.place)
    elif trait.has_lines or (trait.word == "trait" and not trait.tested):
        titles = [study.name_of(card) for card in trait.carriers]
        seen = [study.main.counts.of("seen", card) for card in trait.carriers]
        near = min((count.first for count in seen if count.games), default=0)
        detail = f"It is on {listed(titles)}." if titles else ""
        if trait.tested:
            detail = sentences(detail, "Its own lines never act, though other rules ask for it with `has`.")
        headline = f"The {called} never takes effect"
        sits_out = trait.carriers and all(study.unweighed.get(card) == OUTSIDE for card in trait.carriers)
        may_join = study.game.rules.options and not any(count.games for count in seen)  # under another option
        rank = Rank.NOTE if sits_out and may_join else Rank.DEAD_RULE
        yield from _absent(study, headline, trait.place, search, rank, detail, near)


def _menu(study: Study, place: Place, menu: Menu) -> Iterator[Finding]:
    counts, prompt = study.main.counts, quoted(menu.prompt)
    reached = counts.of("reached", place)
    if not reached.games:
        headline = f"Play never reaches the choice {prompt}"
        is_covered = menu.trait and not counts.of("acted", menu.trait).games  # by the finding on its trait
        rank = Rank.NOTE if is_covered else Rank.DEAD_RULE
        yield from _absent(study, headline, place, _counted(("reached", place)), rank)
        return
    if reached.games >= ENOUGH and not counts.of("asked", place).games:
        headline = f"{prompt} is never a real choice."
        detail = f"It had only one answer each of the {reached.times:,} times that it came up."
        asked = [bot for bot, run in study.by_bot.items() if run.counts.of("asked", place).games]
        opinion = Opinion(True, f"The {asked[0]} bot does get a choice here.") if asked else None
        yield Finding(Rank.NOTE, "choices", headline, detail, study.opens(reached.first), place, opinion)
    settled = list(_same_answer(study, place, prompt))
    yield from settled
    for answer in dict.fromkeys(menu.answers):
        key = "listed", place, answer.trait, answer.text
        if answer.trait and _counted(("acted", answer.trait), key)(study.main) is None:
            continue  # the finding on its trait covers it
        headline = f"The answer {quoted(answer.text)} is never offered in {prompt}"
        yield from _absent(study, headline, answer.place, _counted(key), near=reached.first)
        if not settled and not answer.declines:
            yield from _never_taken(study, place, prompt, answer)


def _same_answer(study: Study, place: Place, prompt: str) -> Iterator[Finding]:
    contested, usual = study.main.counts.of("contested", place), study.main.counts.favourite(place)
    if not usual or usual.subject == A_CARD or contested.games < ENOUGH:
        return
    if usual.times >= (1 - HARDLY) * contested.times:
        part = usual.times / contested.times
        headline = f"{prompt} {'always' if part == 1 else 'nearly always'} gets the same answer."
        name = answer_name(study, usual.branch, usual.subject)
        detail = f"It is {name} in {percent(part)} of {counted(contested.times, 'choice')}."
        answered = "answered", place, usual.trait, usual.branch, usual.subject
        opinion = opinion_on_rate(study, answered, ("contested", place), "gives that answer")
        yield Finding(Rank.NO_CHOICE, "choices", headline, detail, study.opens(contested.first), place, opinion)


def _never_taken(study: Study, place: Place, prompt: str, answer: Answer) -> Iterator[Finding]:
    key = place, answer.trait, answer.text
    offered, taken = study.main.counts.of("open", *key), study.main.counts.of("taken", *key)
    plenty = offered.games >= ENOUGH and offered.times >= 1 / HARDLY
    if plenty and taken.times <= HARDLY / 4 * offered.times:
        how = "hardly ever" if taken.times else "never"
        headline = f"The answer {quoted(answer.text)} is {how} taken."
        chances = counted(offered.times, "chance")
        detail = f"The {study.bot} bot took it in {taken.times:,} of {chances}, in {prompt}"
        opinion = opinion_on_rate(study, ("taken", *key), ("open", *key), "takes it")
        yield Finding(Rank.NO_CHOICE, "choices", headline, detail, study.opens(offered.first), answer.place, opinion)


def answer_name(study: Study, branch: str, subject: object) -> str:
    is_bare = branch.count("{") == 1 and branch.startswith("{") and branch.endswith("}")
    if subject is None:
        return quoted(branch)
    if subject == A_CARD:
        return "one of the cards" if is_bare else quoted(branch)
    named = study.name_of(subject)
    return quoted(named) if is_bare else f"{quoted(branch)} ({named})"
