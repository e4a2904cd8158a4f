"""Draw a menu with its previews, and the hints for it."""

from rich.text import Text

from etchdsl.game.parts import Choice
from etchdsl.session.hints import Hint
from etchdsl.session.menu import Menu
from etchdsl.session.previews import Wording, compared
from etchdsl.terminal import lettering
from etchdsl.terminal.lettering import ACCENT, MARK, QUIET, STRONG, Lines, text, tinted, widest, wrap

_SHORT = 5  # a longer menu goes into columns even with its previews
_ENDLESS = 10_000
_MOST_NUMBERS = 20
_MOST_LISTED = 200
_MOST_HINTS = 3
_PREVIEW = "cyan"


def menu_lines(menu: Menu, width: int, lead: str, default: Choice | None) -> Lines:
    """`default` is marked as the answer that Enter gives."""
    prompt, keys = menu.question.prompt, list(menu.keys)
    heading = wrap(text(lead, ACCENT) + text(prompt[:1].upper() + prompt[1:], STRONG), width)
    numbers = sorted(int(key) for key in keys if key == menu.keys[key].label and not key.isalpha())
    if len(numbers) > _MOST_NUMBERS and numbers[-1] - numbers[0] + 1 == len(numbers):
        heading.append(text(" Any number from ") + text(f"{numbers[0]} to {numbers[-1]}", ACCENT))
        keys = [key for key in keys if key.isalpha()]
    if not keys:
        return heading
    listed, marked = keys[:_MOST_LISTED], menu.key(default) if default else None
    digits, entries = max(map(len, listed)), []
    for key in listed:
        entry = text("›" if key == marked else " ", MARK) + text(key.rjust(digits), ACCENT)
        label = menu.keys[key].label
        entries.append(entry if key == label else entry + " " + tinted(label))
    wordings, common = compared(menu, [menu.keys[key] for key in listed])
    if wordings:
        return heading + _shortest_layout(entries, wordings, width)
    if common:
        result = text("Either way: " if len(listed) == 2 else "Whichever: ", QUIET)
        heading[-1:] = lettering.flow([heading[-1], result + text("; ".join(common), _PREVIEW)], width)
    more = [text(f" and {len(keys) - len(listed):,} more", QUIET)] if keys != listed else []
    return heading + lettering.in_columns(entries, width) + more


def _shortest_layout(entries: list[Text], wordings: list[Wording], width: int) -> Lines:
    layouts = [_previewed(entries, wording, width) for wording in wordings]
    if len(entries) > _SHORT:
        rows = (_previewed(entries, wording, _ENDLESS) for wording in wordings)
        layouts += [lettering.in_columns(each, width) for each in rows if widest(each) <= width]
    return min(layouts, key=len)


def _previewed(entries: list[Text], previews: Wording, width: int) -> Lines:
    """The previews line up, unless that would cost a line."""
    column = min(widest(entries) + 2, max(width - max(map(len, previews)), width // 4))
    lines = []
    for entry, words in zip(entries, previews, strict=True):
        head, preview = lettering.padded(entry + "  ", column), text(words, _PREVIEW)
        if head.cell_len + len(words) <= width or (words and head.cell_len <= width // 2):
            lines += lettering.hanging(head, wrap(preview, width - head.cell_len))
        else:
            lines += lettering.wrap_under(entry, width, 4)
            if words:
                lines += lettering.indented(wrap(preview, width - 6), 6)
    return lines


def hint_lines(menu: Menu, hints: list[Hint], width: int) -> Lines:
    if not hints:
        return [text("There is only this one answer.")]
    best = hints[:_MOST_HINTS]
    answers = [text(f" {menu.key(entry)} ", ACCENT) + tinted(entry.label) for entry, _ in best]
    standings = [text(hint.standing, MARK if hint is best[0] else QUIET) for hint in best]
    rows = [line for row in lettering.beside([answers, standings], "  ") for line in wrap(row, width)]
    return [text("Best first, from what you can know:"), *rows]
