"""One line for many cards: `{name: "{color} {number}", color: every Color, number: 1 to 5}`."""

import re
from collections.abc import Sequence
from itertools import product
from math import prod

from etchdsl import limits
from etchdsl.cards.conversion import Converter, part
from etchdsl.cards.drafts import title
from etchdsl.cards.nodes import Faulty, Items, Keys, Node, Record, Text
from etchdsl.cards.parsed import Value
from etchdsl.cards.text import fold
from etchdsl.language.schema import CardType, Field
from etchdsl.language.types import Base

_HOLE = re.compile(r"\{([^{}]+)\}")
_ITEM = re.compile(r"(?:,\d{3}\b|[^,;\n])+")  # 1,000 stays whole, to be refused as it is elsewhere


def spread(records: list[Record], type: CardType, converter: Converter) -> list[Record]:
    """A record whose id or name has fields in braces gives a card for each mix of their figures."""
    fields = {
        fold(name): field
        for name, field in type.fields.items()
        if field.type.base in (Base.NUMBER, Base.KIND) and not field.type.many
    }
    cards: list[Record] = []
    for record in records:
        pairs, labels = record.keys.pairs, record.keys.labels().values()
        holes = dict.fromkeys(fold(hole) for label in labels for hole in _HOLE.findall(label.text))
        runs = {
            key: [_run(item, fields[key], converter) for item in _items(pairs[key][1])]
            for key in holes
            if key in fields and key in pairs
        }
        for key, label in product(runs, labels):
            converter.faults.report.mention(label.place, fields[key].name, fields[key].place)
        count = prod(sum(map(len, each)) for each in runs.values())
        if not runs:
            cards.append(record)
        elif count and len(cards) + count <= limits.CARDS * len(type.levels or [None]):
            words = ([_word(figure, fields[key]) for run in runs[key] for figure in run] for key in runs)
            cards += (_card(record, dict(zip(runs, mix, strict=True))) for mix in product(*words))
        else:
            converter.unread.add(type.name)
            if count:
                hint = f"The limit is {limits.CARDS:,}."
                converter.faults.error(record.keys.place, "this gives too many cards", hint)
    return cards


def _word(figure: int | str, field: Field) -> str:
    return figure if isinstance(figure, str) else field.type.word(figure)


def _card(record: Record, mix: dict[str, str]) -> Record:
    def filled(label: str, words: dict[str, str]) -> str:
        return _HOLE.sub(lambda hole: words.get(fold(hole[1]), hole[0]), label)

    titled = {key: title(word) for key, word in mix.items()}
    labels = {key: filled(label.text, mix if key == "id" else titled) for key, label in record.keys.labels().items()}
    pairs = dict(record.keys.pairs)
    for key, text in (mix | labels).items():
        pairs[key] = pairs[key][0], Text(pairs[key][1].place, text)
    return record._replace(keys=Keys(record.keys.place, pairs))


def _items(node: Node) -> Sequence[Node]:
    if isinstance(node, Text):
        return [part(node, *match.span()) for match in _ITEM.finditer(node.text) if match[0].strip()] or [node]
    return (node.items or [Text(node.place, "")]) if isinstance(node, Items) else [node]


def _run(node: Node, field: Field, converter: Converter) -> Sequence[int | str]:
    """The figures that `3`, `1 to 5` or `every Color` stands for. After a fault, none."""
    members = converter.schema.kinds.get(field.type.name, [])
    ends = [node]
    if isinstance(node, Text) and fold(node.text) not in map(fold, members):
        is_all = re.fullmatch(r"every(_\w+)?", fold(node.text))
        if is_all and is_all[1]:
            converter.faults.report.mention(node.place, field.type.name if members else node.text[6:].strip(), "type")
        if is_all and members:
            return members
        if is_all and field.least is not None and field.most is not None:
            return range(field.least, field.most + 1)
        if gap := re.search(r"\sto\s", node.text, re.IGNORECASE):
            ends = [part(node, 0, gap.start()), part(node, gap.end(), len(node.text))]
    read = [converter.read(end, field.type.item, field.name) for end in ends]
    first, last = (end.value if isinstance(end, Value) else None for end in (read[0], read[-1]))
    run: Sequence[int | str] = ()
    if isinstance(first, int) and isinstance(last, int):
        run = range(first, last + 1)
    elif isinstance(first, str) and isinstance(last, str):
        run = members[members.index(first) : members.index(last) + 1]
    if not run and not any(isinstance(end, Faulty) for end in read):
        hint = "Give a figure, a list of them, or a range with the lowest first."
        converter.faults.error(node.place, f"`{field.name}` has no figure to put in the card's name", hint)
    return run
