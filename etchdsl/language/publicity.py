"""Which choices and rolls the players get to hear of, and who tells them."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import TypeAlias

from etchdsl.language import checked
from etchdsl.language.effects import Effects, bodies_of, variables_in, variables_set, with_values
from etchdsl.language.formulas import is_player
from etchdsl.language.walk import children, reach, steps_in, walk

# The names that texts tell of, each with whether that is before anyone chooses again.
Told: TypeAlias = dict[checked.Variable, bool]
_ACTING = (checked.Invoke, checked.Turns, checked.AsPlayer, checked.AnnounceNow)  # in which another player may be asked


class Publicity:
    def __init__(self, rules: checked.Rules, effects: Effects) -> None:
        self.rules, self.effects = rules, effects
        self.parts = list(walk([body.statements for body in bodies_of(rules)]))
        played = steps_in([body.statements for body in bodies_of(rules) if not isinstance(body, checked.Example)])
        self._prompts = Counter(part.prompt.raw for part in played if isinstance(part, checked.Menu))
        blocks = [part.body for part in self.parts if isinstance(part, checked.Turns) and part.secret]
        self.in_secret = effects.statements(blocks)  # what may run in `each player in secret`
        filled = [put.zone for put in self.in_secret if isinstance(put, checked.Put)]
        self.secret_zones = self._secret_zones({zone.type.name for zone in filled})
        # A player's own place that another may fill there.
        self.shared_in_secret = {zone.holding for zone in filled if not is_player(zone.owner)}
        self.feeding = self._feeding()  # the names that help to decide a hidden counter
        self.narrated: set[checked.Variable | checked.Expr] = set()  # what a text tells of straight away
        self._texts_of: dict[checked.Branch, set[str]] = {}
        self._told_at_start: dict[checked.Body, Told] = {}
        for body in bodies_of(rules):
            self._told_by(body)

    def is_quiet(self, step: checked.Menu | checked.Roll) -> bool:
        """What decides a hidden counter is not announced, though the rules' own texts may tell it."""
        if isinstance(step, checked.Roll):
            return step.variable in self.feeding
        decides = len(step.branches) > 1 and self.effects.hidden_counters(step, phases=False)
        return bool(decides) or any(self.feeding.intersection(branch.variables) for branch in step.branches)

    def is_recognisable(self, menu: checked.Menu) -> bool:
        """Whether hearing its prompt shows where play has got to."""
        return self._prompts[menu.prompt.raw] == 1

    def is_narrated(self, branch: checked.Branch, among: list[checked.Branch]) -> bool:
        """Whether the rules' own texts let a listener tell that this was the answer."""
        if not self.narrated.issuperset(branch.variables):
            return False
        if branch.variables and not branch.body:
            return True
        # Silence tells as much as a text, if it is the only answer that is followed by silence.
        others = (other for other in among if other is not branch and (other.body or not other.variables))
        return all(self._texts(other) != self._texts(branch) for other in others)

    def _texts(self, branch: checked.Branch) -> set[str]:
        if branch not in self._texts_of:
            texts = map(_text_for_all, self.effects.statements(branch.body))
            self._texts_of[branch] = {text.raw for text in texts if text}
        return self._texts_of[branch]

    def _secret_zones(self, moved: set[str]) -> set[checked.Holding]:
        """The places whose cards may come and go in secret."""
        parts = list(with_values(list(self.in_secret)))
        calls = (part for part in parts if isinstance(part, checked.Apply))
        counted = {call.arguments[0] for call in calls if call.operator == "count"}
        named = {part.holding for part in parts if isinstance(part, checked.Held) and part not in counted}
        hiding = (zone for zone in self.rules.zones if zone.type.name in moved and zone.visibility != "visible")
        # A card that was named before the block may leave any hand.
        return {zone for zone in hiding if zone.visibility == "owner" or zone in named}

    def _feeding(self) -> set[checked.Variable]:
        if all(counter.visibility == "visible" for counter in self.rules.counters):
            return set()
        feeders: dict[checked.Variable | None, set[checked.Variable]] = defaultdict(set)
        for sources, target in (flow for part in self.parts for flow in self._flows(part)):
            feeders[target] |= sources
        return set(reach(feeders[None], feeders.__getitem__))

    def _flows(self, part: object) -> Iterator[tuple[set[checked.Variable], checked.Variable | None]]:
        """Some names, and a name that they help to decide. None stands for any hidden counter."""
        match part:
            case checked.Assign(target=checked.Local(variable=variable)) | checked.Let(variable=variable):
                yield variables_in(part), variable
            case checked.Assign() if self.effects.hidden_counters(part):
                yield variables_in(part), None
            case checked.Pick():
                yield set(part.menu.branches[0].variables), part.result
            case checked.Invoke():
                for argument, parameter in zip(part.arguments, part.routine.parameters, strict=True):
                    yield variables_in(argument), parameter
            case checked.If() | checked.Repeat() | checked.ForEach():
                heading = [child for child in children(part) if isinstance(child, checked.Expr)]
                deciding = variables_in(heading)
                if isinstance(part, checked.ForEach):
                    yield deciding, part.variable
                if self.effects.hidden_counters(part, phases=False):
                    yield deciding, None
                yield from ((deciding, name) for name in variables_set(part))

    def _told_by(self, body: checked.Body) -> Told:
        if body not in self._told_at_start:
            told = self._told_at_start[body] = self._told(body.statements, {})
            if isinstance(body, checked.Offer):
                self.narrated.update(told.keys() & body.branch.variables)
        return self._told_at_start[body]

    def _told(self, block: checked.Block, after: Told) -> Told:
        """From the start of a block until another player is asked. A card that moves counts as told of."""
        told = dict(after)
        for step in reversed(block):
            run = self.effects.statements(step) if isinstance(step, _ACTING) else ()
            if any(isinstance(each, checked.Menu) for each in run):
                told = {}
            match step:
                case checked.Roll() if told.get(step.variable):
                    self.narrated.add(step.variable)
                case checked.Pick():
                    self.narrated.update(step.menu.branches[0].variables if step.result in told else [])
                    told = dict.fromkeys(told, False)
                case checked.Menu():
                    for branch in step.branches:
                        self.narrated.update(self._told(branch.body, told).keys() & branch.variables)
                    told = dict.fromkeys(told, False)
                case checked.If():
                    then, otherwise = self._told(step.then, told), self._told(step.otherwise, told)
                    either, asked = then | otherwise, variables_in(step.condition)
                    told = {name: either[name] for name in either if name in asked}
                    told |= {name: then[name] and otherwise[name] for name in then if name in otherwise}
                case checked.Repeat() | checked.ForEach() | checked.Turns() | checked.AsPlayer():
                    told = self._told(step.body, told)
                    if isinstance(step, checked.ForEach) and step.variable in told:
                        told |= dict.fromkeys(variables_in(step.source), told[step.variable])
                case checked.Invoke():
                    inside = self._told_by(step.routine)
                    for argument, name in zip(step.arguments, step.routine.parameters, strict=True):
                        told |= dict.fromkeys(variables_in(argument), inside[name]) if name in inside else {}
                case checked.Assign(amount=checked.Local(variable=name), target=target):
                    if is_player(target) or (isinstance(target, checked.Local) and target.variable in told):
                        told[name] = True
                case checked.Reveal():
                    names = [thing for thing in step.things if isinstance(thing, checked.Local)]
                    self.narrated.update(name for name in names if told.get(name.variable))
                    told |= {name.variable: True for name in names if not step.viewer}
                case checked.Put() | checked.Turn() | checked.Remove():
                    told |= {card.variable: True for card in step.cards if isinstance(card, checked.Local)}
                case _:
                    told |= dict.fromkeys(variables_in(_text_for_all(step)), True)
        return told


def _text_for_all(step: checked.Statement) -> checked.Text | None:
    if isinstance(step, checked.Record) and step.hearer is None:
        return step.text
    return step.reason if isinstance(step, checked.Ending) else None
