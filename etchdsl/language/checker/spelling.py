"""Blame a misspelt declaration once, in place of every use that spells it as meant."""

from collections import Counter
from collections.abc import Iterator

from etchdsl.diagnostics import Diagnostic, Suggestion
from etchdsl.language import syntax
from etchdsl.language.checker.scope import World, quote

_DECLARATIONS = (
    syntax.Kind,
    syntax.Group,
    syntax.Card,
    syntax.Field,
    syntax.Value,
    syntax.Routine,
    syntax.Moment,
    syntax.Trait,
    syntax.Let,
    syntax.Each,
    syntax.Roll,
)


def blame_declarations(world: World) -> None:
    report = world.report
    slips: dict[tuple[str, str], list[Diagnostic]] = {}
    for fault in report.diagnostics:
        if fault.replacement:
            slips.setdefault((quote(report, fault.place), fault.replacement), []).append(fault)
    slips = {pair: faults for pair, faults in slips.items() if len(faults) > 1}
    if not slips:
        return
    names = list(_names(world.declarations, False))
    written = Counter(name.text for name, _ in names)
    unused = {name.text: name for name, declares in names if declares and written[name.text] == 1}
    for (used, declared), faults in slips.items():
        name = unused.get(declared)
        uses = sorted(fault.place for fault in faults if name and fault.place.file == name.place.file)
        if name and uses:
            report.diagnostics = [fault for fault in report.diagnostics if fault not in faults]
            message = f"`{declared}` is declared here, but {len(faults)} other places say `{used}`"
            note = uses[0], "one of them is here"
            report.error(name.place, message, Suggestion(declared, used), note)


def _names(tree: object, declares: bool) -> Iterator[tuple[syntax.Name, bool]]:
    """Every name in a tree, and whether it is declared there."""
    if isinstance(tree, syntax.Name):
        yield tree, declares
    elif isinstance(tree, list):
        for item in tree:
            yield from _names(item, declares)
    elif isinstance(tree, syntax.Node):
        for key, part in vars(tree).items():
            naming = isinstance(tree, _DECLARATIONS) and key in ("name", "members")
            yield from _names(part, naming)
