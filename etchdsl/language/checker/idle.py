"""Find the clauses that can never act where they stand.

A warning must be sure, so whatever a reaction or an offered answer does is taken to be possible at any time.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from etchdsl.diagnostics import Place, Report
from etchdsl.language import checked
from etchdsl.language.effects import own_steps, reached
from etchdsl.language.walk import Part, steps_in, walk_into

# The ways out of a block, other than the end of the game
ONWARD, STOP, FINISH = "onward", "stop", "finish"


class Stretch(NamedTuple):
    """What can come up in some part of the game."""

    moments: set[str]
    labels: set[str]  # of choices and answers
    bodies: set[checked.Body]


class Clause(NamedTuple):
    """It needs its trait to be in force when its subject comes up."""

    trait: checked.Trait
    place: Place
    subject: checked.Value | str
    words: str  # for the subject's coming up


def check_force(rules: checked.Rules, report: Report) -> None:
    """One fault for each card type whose traits need to be in force, and never are."""
    told = {force.carrier.type.name for force in rules.phase_forces}
    told |= {force.formula.type.name for force in rules.standing_forces}
    for trait, *_ in _clauses(rules):
        if trait.this and (card_type := trait.this.type.name) not in told:
            told.add(card_type)
            message = f"`{trait.name}` can never act: no {card_type}'s traits are in force"
            hint = f"At the margin, say where they count: `in force: traits of hand`, or `of every {card_type}`."
            report.error(trait.place, message, hint)


def warn_of_idle(rules: checked.Rules, report: Report) -> None:
    play = _Play(rules)
    whole = play.whole
    for reaction in rules.all_reactions:
        if reaction.moment not in whole.moments and (reason := _why_never(reaction.moment, whole)):
            report.warning(reaction.place, f"this waits in vain: {reason[0]}", reason[1])
    for clause in _clauses(rules):
        trait = clause.trait
        if not trait.this or trait.lasting or not _comes_up(clause, whole):
            continue
        if any(rules.covers(force, trait) for force in rules.standing_forces):
            continue
        forces = [force for force in rules.phase_forces if rules.covers(force, trait)]
        stretches = (stretch for force in forces for stretch in play.while_in_force[force])
        if not any(_comes_up(clause, stretch) for stretch in stretches):
            message = f"this can never act: `{trait.name}` is never in force when {clause.words}"
            hint = "Put these traits in force before that, or at the margin: `in force: traits of ...`."
            notes = [(force.place, "it comes into force here, until the phase ends") for force in forces[:1]]
            report.warning(clause.place, message, hint, *notes)


def _why_never(moment: str, whole: Stretch) -> tuple[str, str] | None:
    name, _, edge = moment.partition(" ")
    if edge == "ends" and f"{name} begins" in whole.moments:
        hint = f"Nothing happens once the game is over. Act earlier, as with `when {name} begins:`."
        return f"the phase `{name}` never ends before the game does", hint
    if edge in ("begins", "ends"):
        return f"the phase `{name}` is never played", f"Write `play {name}` in another phase."
    if edge:
        return f"nothing ever does `{name}`", "Use it in a phase, or take this out."
    if name:
        return f"`{name}` is never announced", f"Write `announce {name}` where it happens."
    return None


def _clauses(rules: checked.Rules) -> Iterator[Clause]:
    for value in rules.all_values:
        for change in value.changes:
            yield Clause(change.trait, change.assign.place, value, f"`{value.name}` is worked out")
    for reaction in rules.reactions:
        if reaction.trait and reaction.own is None:
            name, _, edge = reaction.moment.partition(" ")
            words = f"`{name}` {edge if edge in ('begins', 'ends') else 'happens'}"
            yield Clause(reaction.trait, reaction.place, reaction.moment, words)
    for label, offers in rules.offers.items():
        for offer in offers:
            yield Clause(offer.trait, offer.place, label, f"`{label}` is asked")
    for label, permits in rules.permits.items():
        for permit in permits:
            if permit.subject is not permit.trait.this:
                yield Clause(permit.trait, permit.place, label, f"`{label}` is asked")


def _comes_up(clause: Clause, stretch: Stretch) -> bool:
    return any(clause.subject in things for things in stretch)


def _forces_in(parts: object) -> list[checked.Force]:
    return [part for part in own_steps(parts) if isinstance(part, checked.Force)]


def _steps_done(part: Part) -> list[checked.Block]:
    return [part.routine.statements] if isinstance(part, checked.Invoke) else []


class _Play:
    def __init__(self, rules: checked.Rules) -> None:
        self.rules = rules
        self._ways: dict[checked.Routine, set[str]] = {}
        self._replaceable = {reaction.moment for reaction in rules.reactions}
        parts = [[body.parts for body in [*rules.all_reactions, *rules.all_offers]], rules.all_permits]
        values: list[checked.Body] = [*rules.standing_forces]
        values += [value for grants in rules.grants.values() for value in grants.values]
        values += [value for value in rules.values.values() if value.name == "score"]
        game = checked.Invoke(rules.place, rules.routines["game"], [])
        self.whole, any_time = self.stretch([game, parts], values), self.stretch(parts, values)
        self.while_in_force = defaultdict[checked.Force, list[Stretch]](lambda: [any_time])
        for force in _forces_in(parts):
            self.while_in_force[force].append(self.whole)
        for routine in rules.routines.values():
            if routine.is_phase:
                self._follow_forces(routine)

    def stretch(self, parts: object, also: Sequence[checked.Body] = ()) -> Stretch:
        rules, values = self.rules, list(also)
        found = Stretch(set(), set(), set())
        for part in walk_into([parts], _steps_done):
            match part:
                case checked.Invoke():
                    found.moments.update(self._moments_of(part.routine))
                case checked.Announce():
                    found.moments.update([part.moment, f"{part.moment} instead"])
                case checked.Menu(label=str(label)) | checked.Branch(label=str(label)):
                    found.labels.add(label)
                case checked.Settle():
                    values.append(part.value)
                case _:
                    values += rules.values_behind(part)
        found.bodies.update(reached(values))
        return found

    def _moments_of(self, routine: checked.Routine) -> Iterator[str]:
        yield f"{routine.name} instead"
        if routine.is_phase:
            yield f"{routine.name} begins"
            if self._ways_out(routine):
                yield f"{routine.name} ends"

    def _follow_forces(self, phase: checked.Routine) -> None:
        """A trait is in force from the step that leads to its `in force` line, to the end of the phase."""
        seen: set[checked.Force] = set()
        for at, step in enumerate(phase.statements):
            if forces := set(_forces_in(step)) - seen:
                seen |= forces
                rest = self.stretch(phase.statements[at:])
                rest.moments.add(f"{phase.name} ends")
                for force in forces:
                    self.while_in_force[force].append(rest)

    def _ways_out(self, routine: checked.Routine) -> set[str]:
        """There are none if it always ends the game."""
        if routine not in self._ways:
            self._ways[routine] = {ONWARD}
            if f"{routine.name} instead" not in self._replaceable and not self._block(routine.statements):
                self._ways[routine] = set()
        return self._ways[routine]

    def _block(self, steps: checked.Block) -> set[str]:
        ways: set[str] = set()
        for step in steps:
            ways_on = self._step(step)
            ways |= ways_on - {ONWARD}
            if ONWARD not in ways_on:
                return ways
        return ways | {ONWARD}

    def _step(self, step: checked.Statement) -> set[str]:
        match step:
            case checked.Ending():
                return set()
            case checked.Leave():
                return {FINISH if step.whole else STOP}
            case checked.Invoke():
                return self._ways_out(step.routine)
            case checked.If():
                return self._block(step.then) | self._block(step.otherwise)
            case checked.AsPlayer():
                return self._block(step.body)
            case checked.Menu() if step.label not in self.rules.offers:
                return {way for branch in step.branches for way in self._block(branch.body)}
            case checked.Repeat(times=None, condition=None):
                inner = self._block(step.body)
                return {ONWARD if way == STOP else way for way in inner - {ONWARD}}
            case checked.Repeat() | checked.ForEach() | checked.Turns():
                return {ONWARD} | self._block(step.body) - {STOP}
        inside = steps_in(step)
        return {ONWARD} | {FINISH if part.whole else STOP for part in inside if isinstance(part, checked.Leave)}
