"""Give what is written its meaning. The declared type alone decides how it is read."""

import re
import unicodedata
from collections.abc import Iterable

from etchdsl import limits
from etchdsl.cards.fault_log import FaultLog
from etchdsl.cards.model import TraitUse
from etchdsl.cards.nodes import Faulty, Items, Keys, Node, Numbered, Text, is_blank
from etchdsl.cards.parsed import Blank, Group, Listed, Parsed, Positions, Value
from etchdsl.cards.text import fold, quote
from etchdsl.cards.validation import Fields, Models, Owner, is_required
from etchdsl.diagnostics import Place, nearest
from etchdsl.language.schema import Schema
from etchdsl.language.types import Base, Type

NOTHING = frozenset({"none", "nothing", "null", "n/a", "~", "_", "–", "—"})  # folded, so `_` stands for a dash too
_YES = ("true", "yes", "y", "on", "1", "x", "✓", "✔")
_NO = ("false", "no", "n", "off", "0")
FLAGS = dict.fromkeys(_YES, True) | dict.fromkeys(_NO, False)
_WHOLE = re.compile(r"([-+−–]?) ?(\d+)(?:[.,](?!000$)0+)?")
_EXPONENT = re.compile(r"[-+]?\d(?:[.,]\d{1,15})?[eE]\+?0?\d")
_THOUSANDS = re.compile(r"(?<![\d.,])\d{1,3}(?:[.,' \xa0\u202f]\d{3})+(?!\d)")
# Text from a web page has no-break spaces between its words. Beside a number or French punctuation, one is meant.
_PASTED_SPACE = re.compile(r"(?<![\d«])\xa0(?![\d:;!?»])")
_WORD = re.compile(r"[^\s,():]+")
_BETWEEN_SEMICOLONS = re.compile(r"[^;\n]+")
_BETWEEN_COMMAS = re.compile(r"(?:\([^()]*\)|[^,])+")


def part(whole: Text, start: int, end: int) -> Text:
    """A stretch of some text, with a place of its own where the file shows it letter for letter."""
    text = whole.text[start:end]
    start += len(text) - len(text.lstrip())
    place = whole.place
    if not place.cell and place.length == len(whole.text):
        place = Place(place.file, place.line, place.column + start, len(text.strip()))
    return Text(place, text.strip())


def tidy(text: str) -> str:
    return _PASTED_SPACE.sub(" ", unicodedata.normalize("NFC", text.strip()))


def _without_exponent(text: str) -> str:
    """A spreadsheet saves a column in its scientific format with one."""
    return f"{float(text.replace(',', '.')):.15g}" if _EXPONENT.fullmatch(text) else text


def whole_number(text: str) -> int | None:
    """None if it is not one, or is too large."""
    if not (whole := _WHOLE.fullmatch(_without_exponent(text))):
        return None
    digits = whole[2].lstrip("0") or "0"
    if len(digits) > 20 or int(digits) > limits.NUMBER:
        return None
    return int(digits) if whole[1] in "+" else -int(digits)


def _index(names: Iterable[str]) -> dict[str, str]:
    return {fold(name): name for name in names}


class Converter:
    def __init__(self, schema: Schema, faults: FaultLog) -> None:
        self.schema, self.faults, self.models = schema, faults, Models(schema)
        # The words that each kind, family of traits and card type allows, by their folded forms.
        self.words = {name: _index(members) for name, members in schema.kinds.items()}
        for trait in schema.traits.values():
            self.words.setdefault(trait.family, {})[fold(trait.name)] = trait.name
        self.unread: set[str] = set()  # card types whose ids are not all known, so any may be right

    def fields(self, keys: Keys, fields: Fields, owner: str, others: Iterable[str] = ()) -> Group:
        """The keys that are fields. Keys among `others` are the caller's to read."""
        group, names = Group(keys.place, {}), _index(fields)
        for folded, (key, node) in keys.pairs.items():
            if name := names.get(folded):
                self.faults.report.mention(key.place, name, fields[name].place)
                if key.lone:
                    hint = f"Give it one after a colon, as in `{key.text}: ...`. Text with a comma needs quotes."
                    node = self.faults.error(key.place, f"the key {quote(key.text)} has no value", hint)
                group.parts[name] = self.read(node, fields[name].type, name)
            elif folded not in others and folded != "<<":
                for meant in self._unknown_key(key, node, fields, owner, others):
                    group.parts.setdefault(meant, Faulty(key.place))
        if "<<" in keys.pairs:
            for name in fields:
                group.parts.setdefault(name, Faulty(keys.place))
        return group

    def _unknown_key(self, key: Text, value: Node, fields: Fields, owner: str, others: Iterable[str]) -> list[str]:
        """Reports it. Returns the fields that it may mean, so that they are not also missing."""
        known = [*fields, *others]
        hint = self.faults.suggest(key.text, known)
        close = None if self.faults.full else nearest(fold(key.text[:100]), known)
        if is_blank(value) and not close:
            hint = "Put a colon and a space after a key. Inside { }, text with a comma needs quotes."
        self.faults.error(key.place, f"{owner} has no field {quote(key.text)}", hint)
        return [name for name in fields if name == close or fold(key.text).startswith(f"{fold(name)}:")]

    def read(self, node: Node, type: Type, name: str) -> Parsed:
        if isinstance(node, Faulty) or type.base is Base.UNKNOWN:
            return Faulty(node.place)
        if isinstance(node, Text) and fold(node.null) in self.words.get(type.name, ()):
            node = Text(node.place, node.null)  # a kind may have a member called null
        if isinstance(node, Text):
            if len(node.text) > limits.TEXT:
                message = f"`{name}` is over the limit of {limits.TEXT:,} characters"
                return self.faults.error(node.place, message, "Shorten it.")
            if type.base is Base.TEXT:
                self._check_comment(node)
            if (type.many or type.optional) and self._says_nothing(node, type):
                return Listed(node.place, []) if type.many else Value(node.place, None)
            if not node.text.strip():
                return Blank(node.place)
        if type.many:
            return self._list(node, type.item, name)
        if isinstance(node, Keys) and type.base is Base.GROUP:
            return self.fields(node, self.schema.groups[type.name], f"`{name}`")
        if isinstance(node, Keys) and type.base is Base.TRAIT and len(node.pairs) == 1:
            return self._trait(*next(iter(node.pairs.values())), type)
        if isinstance(node, Text):
            return self._single(node, type, name)
        if isinstance(node, Items) and type.base is Base.GROUP:
            return self._in_order(node.place, node.items, self.schema.groups[type.name], name)
        found = "keys" if isinstance(node, Keys) else "a list"
        hint = f"Write one value straight after `{name}:`."
        if type.base is Base.TEXT:
            hint = "Put the text in quotes."
        return self.faults.error(node.place, f"`{name}` must be {type}, but here it has {found}", hint)

    def _says_nothing(self, node: Text, type: Type) -> bool:
        if node.null:
            return True
        word = fold(node.text)
        return type.base is not Base.TEXT and word in NOTHING and word not in self.words.get(type.name, ())

    def _check_comment(self, node: Text) -> None:
        message = f"the `#` starts a comment, so {quote(node.comment)} is cut off this text"
        hint = "Put the whole text in quotes. For a real comment, leave two spaces before the `#` and one after."
        if re.match(r" ?#[^\s#]", node.comment):
            self.faults.error(node.place, message, hint)
        elif node.comment.startswith(" #"):
            self.faults.warning(node.place, message, hint)

    def _single(self, node: Text, type: Type, name: str) -> Parsed:
        if type.base is Base.TEXT:
            return Value(node.place, tidy(node.text))
        if type.base is Base.NUMBER:
            for word, number in type.names:
                if fold(word) == fold(node.text):
                    self.faults.report.mention(node.place, word, type.home)
                    return Value(node.place, number)
            return self.number(node, name)
        if type.base is Base.FLAG:
            if (flag := FLAGS.get(fold(node.text))) is None:
                message = f"`{name}` must be yes or no, not {quote(node.text)}"
                return self.faults.error(node.place, message, "Write yes, no, true or false.")
            return Value(node.place, flag)
        if type.base is Base.GROUP:
            return self._short(node, self.schema.groups[type.name], name)
        if type.base is Base.TRAIT:
            words = list(_WORD.finditer(node.text))
            if not words:
                return self._word(node, type)
            taken = self._phrase(words, type)
            if not taken:  # so that the message is about the whole of a misspelt name
                arguments = (at for at, word in enumerate(words) if at and not word[0].isalpha())
                taken = next(arguments, len(words))
            end = words[taken - 1].end()
            return self._trait(part(node, 0, end), part(node, end, len(node.text)), type)
        return self._word(node, type)

    def number(self, node: Text, name: str) -> Value | Faulty:
        text = _without_exponent(node.text.strip())
        if (number := whole_number(text)) is not None:
            return Value(node.place, number)
        if _WHOLE.fullmatch(text):
            hint = f"A number may be at most {limits.NUMBER:,}, either side of zero."
            return self.faults.error(node.place, f"`{name}` is too large", hint)
        hint = "Write digits, such as 3."
        if _THOUSANDS.fullmatch(text.lstrip("-")):
            hint = "Write the digits alone, with no mark between the thousands and no decimals."
        elif re.fullmatch(r"\d+ ?(to|-|–|\.\.) ?\d+", text):
            hint = f'For a card of each number, write `1 to 9`, and put `{{{name}}}` in the name: "Card {{{name}}}".'
        elif re.fullmatch(r"-?\d*[.,]\d+%?|\d+%", text):
            hint = "Count in a smaller unit, such as halves or hundredths."
        return self.faults.error(node.place, f"`{name}` must be a whole number, not {quote(text)}", hint)

    def _word(self, node: Text, type: Type) -> Value | Faulty:
        words = self.words.get(type.name, {})
        if word := words.get(fold(node.text)):
            home = self.schema.traits[word].place if type.base is Base.TRAIT else type.home
            self.faults.report.mention(node.place, word, "card" if type.base is Base.CARD else home)
            return Value(node.place, word)
        if type.name in self.unread:
            return Value(node.place, fold(node.text))
        hint = self.faults.suggest(node.text, words.values())
        if other := self.schema.traits.get(fold(node.text)):
            hint = f"The rules make it a trait of the family {other.family}."
        what = f"the id of {type.item}" if type.base is Base.CARD else str(type.item)
        return self.faults.error(node.place, f"{quote(node.text)} is not {what}", hint)

    def _phrase(self, words: list[re.Match[str]], type: Type) -> int:
        """How many of the first words make one name of this type, at most; 0 if none do."""
        known = self.words.get(type.name, {})
        lengths = range(min(len(words), 8), 0, -1)
        return next((n for n in lengths if fold("_".join(word[0] for word in words[:n])) in known), 0)

    def _trait(self, name: Text, arguments: Node, type: Type) -> Parsed:
        found = self._word(name, type)
        if isinstance(found, Faulty) or isinstance(arguments, Faulty):
            return Faulty(name.place)
        trait = self.schema.traits[str(found.value)]
        fields = {parameter.name: parameter for parameter in trait.parameters}
        given: Group | Faulty
        if isinstance(arguments, Keys):
            given = self.fields(arguments, fields, f"`{trait.name}`")
        elif isinstance(arguments, Text):
            given = self._short(arguments if arguments.text else Text(name.place, ""), fields, trait.name)
        else:
            items = arguments.items if isinstance(arguments, Items) else []
            given = self._in_order(arguments.place, items, fields, trait.name)
        if isinstance(given, Faulty):
            return given
        if not fields:  # a model takes a while to build, and would have nothing to check
            return Value(name.place, TraitUse(trait.name))
        values = self.models.validate(f"trait {trait.name}", fields, given, Owner(f"`{trait.name}`"), self.faults)
        plain = tuple(value for value in values.values() if isinstance(value, int | str))
        if len(plain) < len(fields):
            return Faulty(name.place)
        return Value(name.place, TraitUse(trait.name, plain))

    def _short(self, node: Text, fields: Fields, name: str) -> Group | Faulty:
        """Fields in order with spaces between. Text, a list, a trait or a group in last place takes all the rest."""
        words, at = list(_WORD.finditer(node.text)), 0
        pieces: list[Node] = []
        for position, field in enumerate(fields.values(), 1):
            if at == len(words):
                break
            taken = 1
            if field.type.name in self.words:
                # `wolf 2` is a card and a number, even if another card is called wolf_2.
                needed = sum(map(is_required, list(fields.values())[position:]))
                ahead = words[at : at + 8 + needed]
                taken = self._phrase(ahead[: len(ahead) - needed], field.type) or self._phrase(ahead, field.type) or 1
            end = words[at + taken - 1].end()
            wordy = field.type.many or field.type.base in (Base.TEXT, Base.TRAIT, Base.GROUP)
            if wordy and position == len(fields):
                taken, end = len(words) - at, len(node.text)
            pieces.append(part(node, words[at].start(), end))
            at += taken
        if at < len(words):
            pieces.append(part(node, words[at].start(), len(node.text)))
        return self._in_order(node.place, pieces, fields, name)

    def _in_order(self, place: Place, pieces: list[Node], fields: Fields, name: str) -> Group | Faulty:
        if len(pieces) > len(fields):
            hint = f"It takes, in order: {', '.join(fields)}." if fields else "Write its name alone."
            return self.faults.error(pieces[len(fields)].place, f"this is more than `{name}` takes", hint)
        group = Group(place, dict.fromkeys(fields, Blank(place, left_out=True)))
        for piece, field in zip(pieces, fields.values(), strict=False):
            group.parts[field.name] = read = self.read(piece, field.type, field.name)
            if isinstance(read, Faulty):  # the later words may only be out of step
                return read
        return group

    def _list(self, node: Node, type: Type, name: str) -> Parsed:
        if isinstance(node, Numbered):
            given = {at: self.read(item, type, name) for at, item in node.items.items()}
            return Positions(node.place, given)
        items = node.items if isinstance(node, Items) else [node]
        if isinstance(node, Text):
            items = self._split(node, type, name)
        if len(items) > limits.MENU:
            message = f"a list may hold at most {limits.MENU:,} items"
            return self.faults.error(node.place, message, "Shorten it.")
        read = (self.read(item, type, name) for item in items)
        return Listed(node.place, [item for item in read if not isinstance(item, Blank)])

    def _split(self, node: Text, type: Type, name: str) -> list[Node]:
        text, pattern = node.text, _BETWEEN_SEMICOLONS
        if type.base is Base.TEXT and node.quoted and "\n" not in text:
            return [node]
        if "," in text and ";" not in text and "\n" not in text.strip():
            parts = self.schema.groups[type.name].values() if type.base is Base.GROUP else ()
            types = [type, *(field.type for field in parts)]
            wordy = any(one.base is Base.TEXT or one.many for one in types)
            if wordy or re.search(r"\d,\d{3}(?!\d)|\d,0+(?!\d)", text):
                hint = "Put `;` between the items. If it is all one item, put a `;` at its end."
                message = f"the comma may or may not split `{name}` into items"
                return [self.faults.error(node.place, message, hint)]
            pattern = _BETWEEN_COMMAS
        return [part(node, *match.span()) for match in pattern.finditer(text)]
