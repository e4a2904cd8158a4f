"""Find the cards in a YAML or JSON document, and give their keys the names that the rules use."""

import re
from collections import defaultdict
from itertools import pairwise

from etchdsl import limits
from etchdsl.cards.columns import COUNTS, NAMES, Columns, if_notes, is_aside, squash
from etchdsl.cards.drafts import own_keys, slug
from etchdsl.cards.fault_log import FaultLog
from etchdsl.cards.nodes import Faulty, Items, Keys, Node, Part, Path, Record, Text, is_blank, nested
from etchdsl.cards.text import few, fold, is_plural_of, quote
from etchdsl.diagnostics import counted
from etchdsl.language.schema import CardSource

_LIST_HINT = "Start each card with a dash, as in `- id: my_card`, and line its other keys up under `id`."
_TEMPLATES = re.compile(r"[._].*|(.*_)?(templates?|defaults?)|base|anchors")


def sections(document: Node) -> dict[str, Node]:
    """The parts of a document that hold cards, by their keys."""
    pairs = document.pairs.values() if isinstance(document, Keys) else ()
    return {key.text: node for key, node in pairs if _holds_cards(node) and not _is_for_templates(key, node)}


def _holds_cards(node: Node) -> bool:
    if isinstance(node, Keys):
        return _are_cards([value for _, value in node.pairs.values()])
    return isinstance(node, Items) and any(isinstance(item, Keys) for item in node.items)


def _are_cards(nodes: list[Node]) -> bool:
    """One whose figures are all optional may have nothing under its key."""
    return any(isinstance(node, Keys) for node in nodes) and all(isinstance(n, Keys) or is_blank(n) for n in nodes)


def is_of_cards(document: Node) -> bool:
    """Whether its keys name cards, and not sections."""
    if not isinstance(document, Keys):
        return False
    others = [node for key, node in document.pairs.values() if not _is_for_templates(key, node)]
    return _are_cards(others) and len(sections(document)) < sum(isinstance(node, Keys) for node in others)


def entries(holder: Node, faults: FaultLog) -> list[Keys]:
    """The cards in a list, or under their ids or names."""
    if isinstance(holder, Keys):
        return [_keyed(*pair) for pair in holder.pairs.values() if not _is_for_templates(*pair)]
    cards = []
    for card in holder.items if isinstance(holder, Items) else [holder]:
        if isinstance(card, Keys):
            cards.append(card)
        elif not isinstance(card, Faulty) and not is_blank(card):
            faults.error(card.place, "a card should be here, with keys such as `id:`", _LIST_HINT)
    return cards


def without_templates(cards: list[Keys]) -> list[Keys]:
    """A template is marked for others to build on, and lacks the name that they have."""
    have_names = any(map(_is_named, cards))
    marked = (card.is_model or _holds_models(card) for card in cards)
    return [
        card
        for card, is_marked in zip(cards, marked, strict=True)
        if not is_marked or (_is_named(card) if have_names else card.pairs)
    ]


def _is_named(card: Keys) -> bool:
    return any(key == "id" or squash(key) in NAMES for key in card.pairs)


def _holds_models(node: Node) -> bool:
    inner = [value for _, value in node.pairs.values()] if isinstance(node, Keys) else []
    return any(isinstance(one, Keys) and one.is_model for one in (node.items if isinstance(node, Items) else inner))


def _is_for_templates(key: Text, node: Node) -> bool:
    is_marked = _holds_models(node) or (isinstance(node, Keys) and node.is_model)
    return is_marked and bool(_TEMPLATES.fullmatch(fold(key.text)))


def _keyed(key: Text, card: Node) -> Keys:
    """A key that reads like an id is one. Any other is the card's name, unless it has one."""
    card = card if isinstance(card, Keys) else Keys(key.place, {})
    if re.fullmatch(r"[a-z\d][a-z\d_.-]*", key.text):
        own = {"id": (Text(key.place, "id"), key)}
    else:
        own = {"id": (Text(key.place, "id"), Text(key.place, slug(key.text)))} if _is_named(card) else {}
    return Keys(key.place, (own or {"name": (Text(key.place, "name"), key)}) | card.pairs, card.is_model)


class Document:
    """One file's cards, for one card type."""

    def __init__(self, columns: Columns, source: CardSource, faults: FaultLog) -> None:
        self.columns, self.type, self.source, self.faults = columns, columns.type, source, faults
        self.paths: dict[str, list[Path]] = defaultdict(list)  # by folded key
        self.as_they_are: set[str] = set()  # the keys that need no other name
        self.skipped: dict[str, None] = {}

    def read(self, parts: list[Node | Record]) -> tuple[list[Record], list[str]]:
        """The cards, and phrases for what was skipped."""
        records = [part for part in parts if isinstance(part, Record)]
        cards = [card for part in parts if not isinstance(part, Record) for card in self._cards(part)]
        self._match_keys(cards)
        renamed = list(map(self._renamed, cards))
        if any(card.pairs for card in renamed):  # an entry of notes alone, such as `- section: Spells`, is no card
            both = zip(renamed, cards, strict=True)
            renamed = [card for card, written in both if card.pairs or card.is_model or not written.pairs]
        kept = [card for card in without_templates(renamed) if not self._is_ignored(card)]
        sound = [Record(card, broken="<<" in card.pairs) for card in kept]
        noun = "key" if len(self.skipped) == 1 else "keys"
        skipped = [f"{noun} {few(list(map(quote, self.skipped)), 12)}"] if self.skipped else []
        for count, what in (len(renamed) - len(kept), "template"), (len(cards) - len(renamed), "note"):
            if count:
                skipped.append(counted(count, what))
        return sorted(sound + records, key=lambda record: record.keys.place) if records else sound, skipped

    def _is_ignored(self, card: Keys) -> bool:
        return card.is_model and any(self.columns.ignores(label.text) for label in card.labels().values())

    def _cards(self, document: Node) -> list[Keys]:
        if tab := self.source.tab:
            found = {fold(key): node for key, node in sections(document).items()}
            if fold(tab) not in found and not self.faults:
                hint = self.faults.suggest(tab, found, "" if found else "Leave out the tab.")
                self.faults.error(self.source.place, f"this file has no cards under the key {quote(tab)}", hint)
            return entries(found.get(fold(tab), Faulty(document.place)), self.faults)
        if not isinstance(document, Keys):
            return entries(document, self.faults)
        found = {key: node for key, node in sections(document).items() if not self._is_field(key)}
        chosen = [key for key in found if is_plural_of(key, self.type.name)]
        chosen = chosen or [key for key in found if fold(key) == "cards"]
        if not chosen and self._is_one_card(document, bool(found)):
            return [document]
        inner = (key for _, node in document.pairs.values() if isinstance(node, Keys) for key in node.pairs)
        if not chosen and (is_of_cards(document) or (_holds_cards(document) and any(map(self._is_field, inner)))):
            self.skipped |= {key.text: None for key, node in document.pairs.values() if _is_for_templates(key, node)}
            return entries(document, self.faults)
        if len(chosen := chosen or list(found)) != 1:
            return self._refuse(document, chosen)
        self.skipped |= {key.text: None for key, _ in document.pairs.values() if key.text not in chosen}
        return entries(found[chosen[0]], self.faults)

    def _is_field(self, key: str) -> bool:
        return self.columns.path(key) not in (None, ("id",), ("name",))

    def _is_one_card(self, document: Keys, has_sections: bool) -> bool:
        """A set of cards may have a name too, and a card's id may be the name of a field."""
        plain = Keys(document.place, {key: pair for key, pair in document.pairs.items() if isinstance(pair[1], Text)})
        signs = _is_named(plain), any(map(self._is_field, plain.pairs))
        return all(signs) if has_sections else any(signs)

    def _refuse(self, document: Keys, found: list[str]) -> list[Keys]:
        if found:
            hint = f'Add `tab "KEY"` after the file\'s name. The keys are: {few(found, 12)}.'
            message = "this file has cards under several keys, and the rules do not say which to read"
            self.faults.error(self.source.place, message, hint)
        elif document.pairs:
            self.faults.error(document.place, "there is no list of cards here", _LIST_HINT)
        return []

    def _match_keys(self, cards: list[Keys]) -> None:
        faces = [face for card in cards if self.type.levels for face in card.levels().values()]
        keys: dict[str, Text] = {}
        users: dict[str, list[Keys]] = defaultdict(list)
        for holder in [*cards, *faces]:
            for folded, (key, _) in holder.pairs.items():
                keys.setdefault(folded, key)
                users[folded].append(holder)
        if len(keys) > limits.COLUMNS:
            message = f"the cards of a file may have at most {limits.COLUMNS:,} different keys"
            self.faults.error(cards[0].place, message, "Delete some.")
            return
        order, headings = list(keys), [key.text for key in keys.values()]

        def cells(at: int) -> list[str]:
            return [value.text if isinstance(value := card.value(order[at]), Text) else "" for card in cards]

        for path, at in self.columns.assign(headings, cells):
            if path != ("level",) or not self.type.levels:
                self.paths[order[at]].append(path)
        in_file = {path for paths in self.paths.values() for path in paths}
        if cards:
            self.columns.check_names(in_file, headings, cards[0].place, self.faults)
        for folded, key in keys.items():
            is_levels = self.type.levels and squash(folded) in ("levels", "level")
            if is_levels or key.lone or ":" in folded or folded == "<<":
                self.paths[folded] = [(key.text,)]  # not for this class to judge
            elif folded not in self.paths:
                self._judge(key, users[folded], in_file, is_rare=2 * len(users[folded]) <= max(2, len(cards)))
        self.as_they_are = {key for key, paths in self.paths.items() if paths == [(key,)]} - {"levels"}

    def _judge(self, key: Text, users: list[Keys], in_file: set[Path], is_rare: bool) -> None:
        """A key that is no field holds notes, unless it looks like a slip. `users` are the cards that have it."""
        self.faults.report.offer(key.place, [*self.type.fields, *own_keys(self.type)])
        shapes = {frozenset(card.pairs) for card in users}
        given = [{path[:1] for other in shape for path in self.paths.get(other, ())} for shape in shapes]
        taken = set().union(*given)
        holds_templates = _is_for_templates(*users[0].pairs[fold(key.text)])
        if self.columns.ignores(key.text) or not squash(key.text) or holds_templates:
            self.skipped[key.text] = None
        elif fault := self._misplaced(key, users, taken):
            self.faults.error(key.place, fault[0], f"{fault[1]} {if_notes(key.text)}")
        elif meant := self._meant(key.text, given, in_file):
            self.columns.refuse(key.text, meant, key.place, self.faults)
            if (path := self.columns.path(meant) or (meant,)) not in taken:  # so that it is not also missing
                self.paths[fold(key.text)] = [path]
        else:
            lacking = [f"`{name}`" for name in self.type.fields if (name,) not in taken]
            if is_rare and lacking and not is_aside(key.text) and squash(key.text) not in COUNTS:
                hint = f"This card has no {few(lacking, 5)}. {if_notes(key.text)}"
                self.faults.warning(key.place, f"{quote(key.text)} is not read", hint)
            else:
                values = (card.value(fold(key.text)) for card in users)
                cells = (value.text for value in values if isinstance(value, Text))
                self.columns.check_unread(key.text, cells, key.place, self.faults)
            self.skipped[key.text] = None

    def _misplaced(self, key: Text, users: list[Keys], taken: set[Path]) -> tuple[str, str] | None:
        """A message and a hint, if the key comes of a wrong indent or of missing quotes."""
        if group := next((name for name, *_ in sorted(taken) if self.columns.path(f"{name}.{key.text}")), None):
            return f"{quote(key.text)} is a part of `{group}`", f"Indent it under `{group}:`."
        if is_aside(key.text):
            return None
        values = (card.value(fold(key.text)) for card in users)
        for inner in (inner for value in values if isinstance(value, Keys) for inner in value.pairs):
            if self._is_field(inner) and self.columns.path(inner) not in taken:
                return f"{quote(inner)} is not read, since it is under {quote(key.text)}", "Move it up to the card."
        for (other, (_, node)), following in pairwise(users[0].pairs.items()):
            if following[0] == fold(key.text) and " " in key.text and isinstance(node, Text) and not node.quoted:
                is_text = any(map(self.columns.holds_text, self.paths.get(other, ())))
                if is_text and not users[1:] and node.place.line == key.place.line:
                    return f"the comma cuts {quote(key.text)} off the text before it", "Put the whole text in quotes."
        return None

    def _meant(self, key: str, given: list[set[Path]], in_file: set[Path]) -> str | None:
        """What the key is probably a slip for. `given` is what each of its cards has, perhaps through `<<`."""
        if (count := self.type.copies_column) and squash(key) in COUNTS and any((count,) not in one for one in given):
            return count
        if squash(key) in NAMES and ("name",) in in_file and not all(one & {("id",), ("name",)} for one in given):
            return "name"
        meant = self.columns.nearly(key, set().union(*given)) or self.columns.twin(key)
        return "levels" if meant == "level" and self.type.levels else meant

    def _renamed(self, card: Keys) -> Keys:
        is_model = card.is_model or _holds_models(card)
        if card.pairs.keys() <= self.as_they_are:
            return Keys(card.place, card.pairs, is_model)
        parts: list[Part] = []
        for folded, (key, node) in card.pairs.items():
            if folded == "levels" and self.type.levels and isinstance(node, Keys):
                faces = {
                    level: (number, self._renamed(face) if isinstance(face, Keys) else face)
                    for level, (number, face) in node.pairs.items()
                }
                node = Keys(node.place, faces)
            parts += [(path, key, node) for path in self.paths.get(folded, ())]
        return Keys(card.place, nested(parts, self._clash), is_model)

    def _clash(self, key: Text) -> None:
        self.faults.error(key.place, f"{quote(key.text)} gives what another key does", "Keep one of them.")
