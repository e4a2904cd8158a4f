"""Blame a misspelt declaration once, in place of every use that spells it as meant."""

from collections import Counter

from etchdsl.diagnostics import Diagnostic, Suggestion
from etchdsl.language import syntax
from etchdsl.language.checker.scope import World, quote

_TYPES = syntax.Kind | syntax.Group | syntax.Card
_THINGS = syntax.Field | syntax.Value | syntax.Routine | syntax.Moment | syntax.Trait
_LOCALS = syntax.Let | syntax.Each | syntax.Roll


def blame_declarations(world: World) -> None:
    report = world.report
    slips: dict[tuple[str, str], list[Diagnostic]] = {}
    for fault in report.diagnostics:
        if fault.replacement:
            slips.setdefault((quote(report, fault.place), fault.replacement), []).append(fault)
    slips = {pair: faults for pair, faults in slips.items() if len(faults) > 1}
    if not slips:
        return
    nodes = list(syntax.walk(world.declarations))
    written = Counter(node.text for node in nodes if isinstance(node, syntax.Name))
    given = [node.name for node in nodes if isinstance(node, _TYPES | _THINGS | _LOCALS)]
    given += [each for kind in world.declared(syntax.Kind) for each in kind.members if isinstance(each, syntax.Name)]
    unused = {name.text: name for name in given if written[name.text] == 1}
    for (used, declared), faults in slips.items():
        name = unused.get(declared)
        uses = sorted(fault.place for fault in faults if name and fault.place.file == name.place.file)
        if name and uses:
            report.diagnostics = [fault for fault in report.diagnostics if fault not in faults]
            message = f"`{declared}` is declared here, but {len(faults)} other places say `{used}`"
            note = uses[0], "one of them is here"
            report.error(name.place, message, Suggestion(declared, used), note)
