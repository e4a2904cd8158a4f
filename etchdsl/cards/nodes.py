"""What a card file says, before the declared types give it a meaning. YAML and sheets both come to this."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple, TypeAlias

from etchdsl.cards.text import fold
from etchdsl.diagnostics import Place

Path: TypeAlias = tuple[str | int, ...]  # field names, and positions in lists from 1


class Text(NamedTuple):
    place: Place
    text: str
    quoted: bool = False
    comment: str = ""  # the rest of the line, where a `#` follows unquoted text
    null: str = ""  # YAML's word for no value, as it was written; the text is then empty
    lone: bool = False  # a key inside { } with no colon after it


class Items(NamedTuple):
    place: Place
    items: list["Node"]


class Numbered(NamedTuple):
    """Some items of a list, by position from 1."""

    place: Place
    items: dict[int, "Node"]


class Keys(NamedTuple):
    place: Place
    pairs: dict[str, tuple[Text, "Node"]]  # by folded key
    is_model: bool = False  # it is marked with `&`, for others to build on

    def value(self, key: str) -> "Node | None":
        return self.pairs[key][1] if key in self.pairs else None

    def labels(self) -> dict[str, Text]:
        """The id and the name, of those that are written."""
        return {key: node for key in ("id", "name") if isinstance(node := self.value(key), Text)}

    def levels(self) -> dict[str, "Keys"]:
        """The faces under `levels`, by their numbers."""
        levels = self.value("levels")
        pairs = levels.pairs if isinstance(levels, Keys) else {}
        return {number: face for number, (_, face) in pairs.items() if isinstance(face, Keys)}


class Faulty(NamedTuple):
    """Something whose fault is already reported."""

    place: Place


Node: TypeAlias = Text | Items | Numbered | Keys | Faulty


class Record(NamedTuple):
    """One card in a file, or one row of it in a sheet."""

    keys: Keys
    level: Text | None = None  # of a row
    broken: bool = False  # a fault hides some of it, so what is missing is no news

    @classmethod
    def broken_card(cls, key: str, text: Text) -> "Record":
        """A card of which only the id or the name is known."""
        return cls(Keys(text.place, {key: (text, text)}), broken=True)


def is_blank(node: Node) -> bool:
    return isinstance(node, Text) and not node.text


Part: TypeAlias = tuple[Path, Text, Node]  # with its key


def nested(parts: Iterable[Part], clash: Callable[[Text], object]) -> dict[Any, tuple[Text, Node]]:
    """Whole figures, from parts such as `strike_power` and `ability_2`. `clash` hears of a key that gives one again."""
    branches: dict[str | int, list[Part]] = defaultdict(list)
    for path, key, node in parts:
        branch = branches[path[0] if isinstance(path[0], int) else fold(path[0])]
        if branch and not (path[1:] and branch[0][0]):
            clash(key)
        else:
            branch.append((path[1:], key, node))
    pairs = {}
    for step, branch in branches.items():
        rest, key, node = branch[0]
        if rest:
            inner, place = nested(branch, clash), node.place
            items = {at: item for at, (_, item) in inner.items()}
            key = Text(place, str(step))
            node = Numbered(place, items) if isinstance(rest[0], int) else Keys(place, inner)
            if all(map(is_blank, items.values())):
                node = Text(place, "")
        pairs[step] = key, node
    return pairs
