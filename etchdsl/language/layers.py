"""Gather a game's declarations from its own file and the files that it uses."""

import posixpath

from etchdsl import limits, shipped
from etchdsl.diagnostics import Place, Report, suggest
from etchdsl.language import syntax
from etchdsl.language.parser import parse
from etchdsl.sources import Sources


def examples_file(rules_file: str) -> str:
    return posixpath.splitext(rules_file)[0] + ".examples"


def gather(sources: Sources, report: Report, with_examples: bool) -> list[syntax.Node]:
    """A used file's declarations stand where the `use` line stood.

    Only the game's own examples are kept.
    """
    declarations: list[syntax.Node] = []
    done: set[str] = set()
    asked_for: set[str] = set()  # by the designer's own files

    def read(file: str, named_at: Place, users: list[str]) -> None:
        if file in users:
            circle = " -> ".join(posixpath.basename(name) for name in [*users[users.index(file) :], file])
            message = f"these files use each other in a circle: {circle}"
            report.error(named_at, message, "Take out one `use` line.")
        elif file not in done and (text := sources.text(file, named_at, report)) is not None:
            done.add(file)
            for declaration in parse(file, text, report):
                if isinstance(declaration, syntax.Use):
                    if len(report.diagnostics) >= limits.RULES_FAULTS:
                        break
                    if used := used_file(declaration.target, sources, report):
                        asked_for.update([] if file.startswith(sources.library) else [used])
                        read(used, declaration.target.place, [*users, file])
                elif not isinstance(declaration, syntax.Example) or (with_examples and not users):
                    declarations.append(declaration)

    read(sources.main, Place(sources.main), [])
    examples = examples_file(sources.main)
    if with_examples and (sources.exists(examples) or sources.is_outside(examples)):
        text = sources.text(examples, Place(examples), report) or ""
        for declaration in parse(examples, text, report):
            if isinstance(declaration, syntax.Example | syntax.Value | syntax.Routine):
                declarations.append(declaration)
            else:
                message = "an examples file holds only examples, and the values and steps that they share"
                report.error(declaration.place, message, "Move this to the rules file.")
    for file in done - asked_for:
        if file.startswith(f"{sources.library}/common/"):
            _give_way(file, declarations, sources.library)
    _find_repeats(declarations, report)
    return _replaced(declarations, report)


def used_file(target: syntax.Name | syntax.Text, sources: Sources, report: Report) -> str | None:
    if isinstance(target, syntax.Text):
        if target.raw.lower().endswith(".rules"):
            return sources.beside(target.place.file, target.raw)
        message = "only a .rules file can be used"
        report.error(target.place, message, 'Write its path, such as use "base.rules".')
        return None
    for folder in ("common/", ""):
        if sources.exists(file := f"{sources.library}/{folder}{target.text}.rules"):
            return file
    known = [path.stem for path in shipped.RULES.rglob("*.rules")]
    hint = suggest(target.text, known, f'For a file of your own, write use "{target.text}.rules".')
    report.error(target.place, f"no file called `{target.text}` ships with Etch", hint)
    return None


def _give_way(file: str, declarations: list[syntax.Node], library: str) -> None:
    """A shared file that comes only with a shipped game keeps to itself the values whose names an expansion takes."""
    own = [each for each in declarations if each.place.file == file]
    others = [each for each in declarations if each.place.file != file]
    fields = [field for each in others if isinstance(each, syntax.Holdings) for field in each.fields]
    taken = {each.name.text for each in [*others, *fields] if isinstance(each, syntax.Value | syntax.Field)}
    taken &= {each.name.text for each in own if isinstance(each, syntax.Value)}
    ships = [each for each in others if taken and each.place.file.startswith(library)]
    taken -= {name.text for name in syntax.walk(ships) if isinstance(name, syntax.Name)}
    for name in syntax.walk(own if taken else []):
        if isinstance(name, syntax.Name) and name.text in taken:
            name.text = f"{name.text} of {posixpath.basename(file)}"


def _find_repeats(declarations: list[syntax.Node], report: Report) -> None:
    """Reports a block that is written out again.

    Checking it would find a fault in each of its lines and cards.
    """
    firsts: dict[object, Place] = {}
    for later in declarations:
        keys: list[object] = []
        if isinstance(later, syntax.Holdings):
            owner = later.owner and later.owner.text
            keys = [(owner, field.name.text) for field in later.fields if not field.if_used]
        elif isinstance(later, syntax.Kind) and later.numbered and not later.extend:
            keys = [("numbered", later.name.text)]  # it gives way to another type of its name
        elif isinstance(later, syntax.Card | syntax.Kind | syntax.Group) and not _extends(later):
            keys = [_identity(later)]
        repeated = [firsts[key] for key in keys if key in firsts]
        firsts.update({key: later.place for key in keys if key not in firsts})
        # One repeated line of a `has` block is a clash of names, which the checker reports.
        allowed = 1 if isinstance(later, syntax.Holdings) else 0
        if len(repeated) > allowed and len(report.diagnostics) < limits.RULES_FAULTS:
            report.error(later.place, *_about_repeat(later, repeated[0]), (repeated[0], "the first is here"))


def _extends(declaration: syntax.Node) -> bool:
    return bool(getattr(declaration, "mode", "") or getattr(declaration, "extend", False))


def _about_repeat(later: syntax.Node, first: Place) -> tuple[str, str]:
    if isinstance(later, syntax.Holdings):
        return "this block repeats lines of an earlier one", "Keep each line once. The two blocks add up."
    sort, name = _identity(later)
    what = f"{sort.__name__.lower()} {name}"
    hint = "Keep this later one, and delete the first." if first.file == later.place.file else "Rename this one."
    if sort is not syntax.Group:
        hint += f" Or, to add to the first, write `extend {what}` with only what is new."
    return f"`{what}` is declared twice", hint


def _identity(declaration: syntax.Node) -> tuple[type, str]:
    name = getattr(declaration, "name", None)
    return type(declaration), name.text if name else ""


def _replaced(declarations: list[syntax.Node], report: Report) -> list[syntax.Node]:
    """A replacement takes the place of the earlier declaration, so ties among traits keep their order."""
    kept: list[syntax.Node] = []
    positions: dict[tuple[type, str], int] = {}
    for declaration in declarations:
        if not isinstance(declaration, syntax.Replace):
            positions[_identity(declaration)] = len(kept)
            kept.append(declaration)
        elif (identity := _identity(declaration.declaration)) in positions:
            if earlier := getattr(kept[positions[identity]], "name", None):
                report.mention(earlier.place, earlier.text, getattr(declaration.declaration, "name", earlier).place)
            kept[positions[identity]] = declaration.declaration
        elif len(report.diagnostics) < limits.RULES_FAULTS:
            others = [name for sort, name in positions if sort is identity[0]]
            hint = suggest(identity[1], others, "Leave out `replace`, or put the `use` line above this one.")
            report.error(declaration.place, "there is nothing of this name to replace", hint)
    return kept
