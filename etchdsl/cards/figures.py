"""Give what is written its meaning. The declared type alone decides how it is read."""

import re
from collections.abc import Iterable, Mapping

from etchdsl import limits
from etchdsl.cards.model import TraitUse
from etchdsl.cards.validation import Blank, Group, Listed, Models, Owner, Positions, Read, Value
from etchdsl.cards.written import Complaints, Faulty, Items, Keys, Numbered, Text, Written, fold, quote
from etchdsl.diagnostics import Place
from etchdsl.language.schema import Field, Schema
from etchdsl.language.types import Base, Type

NOTHING = frozenset({"none", "nothing", "null", "n/a", "~", "_", "–", "—"})  # folded, so `_` stands for a dash too
FLAGS = dict.fromkeys(("true", "yes", "y", "on", "1", "x", "✓", "✔"), True) | dict.fromkeys(
    ("false", "no", "n", "off", "0"), False
)
_WHOLE = re.compile(r"([-+−–]?) ?(\d+)(?:[.,](?!000$)0+)?")
_EXPONENT = re.compile(r"[-+]?\d(?:[.,]\d{1,15})?[eE]\+?0?\d")
_THOUSANDS = re.compile(r"(?<![\d.,])\d{1,3}(?:[.,' \xa0\u202f]\d{3})+(?!\d)")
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


def _index(names: Iterable[str]) -> dict[str, str]:
    return {fold(name): name for name in names}


class Figures:
    def __init__(self, schema: Schema, faults: Complaints) -> None:
        self.schema, self.faults, self.models = schema, faults, Models(schema)
        # The words that each kind, family of traits and card type allows, by their folded forms.
        self.words = {name: _index(members) for name, members in schema.kinds.items()}
        for trait in schema.traits.values():
            self.words.setdefault(trait.family, {})[fold(trait.name)] = trait.name
        self.unread: set[str] = set()  # card types with a file that could not be read, so any id may be right

    def fields(self, keys: Keys, fields: Mapping[str, Field], owner: str, others: Iterable[str] = ()) -> Group:
        """The keys that are fields. Keys among `others` are the caller's to read."""
        group, names = Group(keys.place, {}), _index(fields)
        for folded, (key, written) in keys.pairs.items():
            if name := names.get(folded):
                if key.lone:
                    hint = f"Give it one after a colon, as in `{key.text}: ...`. Text with a comma needs quotes."
                    written = self.faults.error(key.place, f"the key {quote(key.text)} has no value", hint)
                group.parts[name] = self.read(written, fields[name].type, name)
            elif folded not in others and folded != "<<":
                known = [*fields, *others]
                hint = self.faults.suggest(key.text, known)
                if isinstance(written, Text) and not written.text and not hint.startswith("Did"):
                    hint = "Put a colon and a space after a key. Inside { }, text with a comma needs quotes."
                self.faults.error(key.place, f"{owner} has no field {quote(key.text)}", hint)
                # The field that was meant is not also missing.
                meant = [name for name in fields if f"`{name}`" in hint or folded.startswith(f"{fold(name)}:")]
                group.parts.update({name: Faulty(key.place) for name in meant if name not in group.parts})
        if "<<" in keys.pairs:
            group.parts.update({name: Faulty(keys.place) for name in fields if name not in group.parts})
        return group

    def read(self, written: Written, type: Type, name: str) -> Read:
        if isinstance(written, Faulty) or type.base is Base.UNKNOWN:
            return Faulty(written.place)
        if isinstance(written, Text):
            if len(written.text) > limits.TEXT:
                message = f"`{name}` is over the limit of {limits.TEXT:,} characters"
                return self.faults.error(written.place, message, "Shorten it.")
            if type.base is Base.TEXT:
                self._check_comment(written)
            if not written.text.strip():
                return Blank(written.place)
            if (type.many or type.optional) and type.base is not Base.TEXT:
                word = fold(written.text)
                if word in NOTHING and word not in self.words.get(type.name, ()):
                    return Listed(written.place, []) if type.many else Value(written.place, None)
        if type.many:
            return self._list(written, type.item, name)
        if isinstance(written, Keys) and type.base is Base.GROUP:
            return self.fields(written, self.schema.groups[type.name], f"`{name}`")
        if isinstance(written, Keys) and type.base is Base.TRAIT and len(written.pairs) == 1:
            return self._trait(*next(iter(written.pairs.values())), type)
        if isinstance(written, Text):
            return self._single(written, type, name)
        if isinstance(written, Items) and type.base is Base.GROUP:
            return self._in_order(written.place, written.items, self.schema.groups[type.name], name)
        found = "keys" if isinstance(written, Keys) else "a list"
        hint = "Put the text in quotes." if type.base is Base.TEXT else f"Write one value straight after `{name}:`."
        return self.faults.error(written.place, f"`{name}` must be {type}, but here it has {found}", hint)

    def _check_comment(self, written: Text) -> None:
        message = f"the `#` starts a comment, so {quote(written.comment)} is cut off this text"
        hint = "Put the whole text in quotes. For a real comment, leave two spaces before the `#` and one after."
        if re.match(r" ?#[^\s#]", written.comment):
            self.faults.error(written.place, message, hint)
        elif written.comment.startswith(" #"):
            self.faults.warning(written.place, message, hint)

    def _single(self, written: Text, type: Type, name: str) -> Read:
        if type.base is Base.TEXT:
            return Value(written.place, written.text.strip())
        if type.base is Base.NUMBER:
            return self.number(written, name)
        if type.base is Base.FLAG:
            if (flag := FLAGS.get(fold(written.text))) is None:
                message = f"`{name}` must be yes or no, not {quote(written.text)}"
                return self.faults.error(written.place, message, "Write yes, no, true or false.")
            return Value(written.place, flag)
        if type.base is Base.GROUP:
            return self._short(written, self.schema.groups[type.name], name)
        if type.base is Base.TRAIT:
            words = list(_WORD.finditer(written.text))
            if not words:
                return self._word(written, type)
            taken = self._phrase(words, type)
            if not taken:  # so that the message is about the whole of a misspelt name
                taken = next((at for at, word in enumerate(words) if at and not word[0].isalpha()), len(words))
            end = words[taken - 1].end()
            return self._trait(part(written, 0, end), part(written, end, len(written.text)), type)
        return self._word(written, type)

    def number(self, written: Text, name: str) -> Value | Faulty:
        text = written.text.strip()
        if _EXPONENT.fullmatch(text):  # as a spreadsheet saves a column in its scientific format
            text = f"{float(text.replace(',', '.')):.15g}"
        if whole := _WHOLE.fullmatch(text):
            digits = whole[2].lstrip("0") or "0"
            if len(digits) > 20 or int(digits) > limits.NUMBER:
                hint = f"A number may be at most {limits.NUMBER:,}, either side of zero."
                return self.faults.error(written.place, f"`{name}` is too large", hint)
            return Value(written.place, int(digits) if whole[1] in "+" else -int(digits))
        hint = "Write digits, such as 3."
        if _THOUSANDS.fullmatch(text.lstrip("-")):
            hint = "Write the digits alone, with no mark between the thousands and no decimals."
        elif re.fullmatch(r"-?\d*[.,]\d+%?|\d+%", text):
            hint = "Count in a smaller unit, such as halves or hundredths."
        return self.faults.error(written.place, f"`{name}` must be a whole number, not {quote(text)}", hint)

    def _word(self, written: Text, type: Type) -> Value | Faulty:
        words = self.words.get(type.name, {})
        if word := words.get(fold(written.text)):
            return Value(written.place, word)
        if type.name in self.unread:
            return Faulty(written.place)
        hint = self.faults.suggest(written.text, words.values())
        if other := self.schema.traits.get(fold(written.text)):
            hint = f"The rules make it a trait of the family {other.family}."
        what = f"the id of {type.item}" if type.base is Base.CARD else str(type.item)
        return self.faults.error(written.place, f"{quote(written.text)} is not {what}", hint)

    def _phrase(self, words: list[re.Match[str]], type: Type) -> int:
        """How many of the first words make one name of this type, at most; 0 if none do."""
        known = self.words.get(type.name, {})
        lengths = range(min(len(words), 8), 0, -1)
        return next((n for n in lengths if fold("_".join(word[0] for word in words[:n])) in known), 0)

    def _trait(self, name: Text, arguments: Written, type: Type) -> Read:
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
        values = self.models.validate(f"trait {trait.name}", fields, given, Owner(f"`{trait.name}`"), self.faults)
        plain = tuple(value for value in values.values() if isinstance(value, int | str))
        if len(plain) < len(fields):
            return Faulty(name.place)
        return Value(name.place, TraitUse(trait.name, plain))

    def _short(self, written: Text, fields: Mapping[str, Field], name: str) -> Group | Faulty:
        """Fields in order with spaces between. Text, a list, a trait or a group in last place takes all the rest."""
        words, at = list(_WORD.finditer(written.text)), 0
        pieces: list[Written] = []
        for position, field in enumerate(fields.values(), 1):
            if at == len(words):
                break
            taken = max(1, self._phrase(words[at : at + 8], field.type)) if field.type.name in self.words else 1
            end = words[at + taken - 1].end()
            if position == len(fields) and (field.type.many or field.type.base in (Base.TEXT, Base.TRAIT, Base.GROUP)):
                taken, end = len(words) - at, len(written.text)
            pieces.append(part(written, words[at].start(), end))
            at += taken
        if at < len(words):
            pieces.append(part(written, words[at].start(), len(written.text)))
        return self._in_order(written.place, pieces, fields, name)

    def _in_order(self, place: Place, pieces: list[Written], fields: Mapping[str, Field], name: str) -> Group | Faulty:
        if len(pieces) > len(fields):
            hint = f"It takes, in order: {', '.join(fields)}." if fields else "Write its name alone."
            return self.faults.error(pieces[len(fields)].place, f"this is more than `{name}` takes", hint)
        group = Group(place, dict.fromkeys(fields, Blank(place, left_out=True)))
        for piece, field in zip(pieces, fields.values(), strict=False):
            group.parts[field.name] = read = self.read(piece, field.type, field.name)
            if isinstance(read, Faulty):  # the later words may only be out of step
                return read
        return group

    def _list(self, written: Written, type: Type, name: str) -> Read:
        if isinstance(written, Numbered):
            return Positions(written.place, {at: self.read(item, type, name) for at, item in written.items.items()})
        items = written.items if isinstance(written, Items) else [written]
        if isinstance(written, Text):
            items = self._split(written, type, name)
        if len(items) > limits.MENU:
            return self.faults.error(written.place, f"a list may hold at most {limits.MENU:,} items", "Shorten it.")
        read = (self.read(item, type, name) for item in items)
        return Listed(written.place, [item for item in read if not isinstance(item, Blank)])

    def _split(self, written: Text, type: Type, name: str) -> list[Written]:
        text, pattern = written.text, _BETWEEN_SEMICOLONS
        if type.base is Base.TEXT and written.quoted and "\n" not in text:
            return [written]
        if "," in text and ";" not in text and "\n" not in text.strip():
            parts = self.schema.groups[type.name].values() if type.base is Base.GROUP else ()
            wordy = type.base is Base.TEXT or any(field.type.base is Base.TEXT or field.type.many for field in parts)
            if wordy or re.search(r"\d,\d{3}(?!\d)|\d,0+(?!\d)", text):
                hint = "Put `;` between the items. If it is all one item, put a `;` at its end."
                return [self.faults.error(written.place, f"the comma may or may not split `{name}` into items", hint)]
            pattern = _BETWEEN_COMMAS
        return [part(written, *match.span()) for match in pattern.finditer(text)]
