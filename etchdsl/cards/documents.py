"""Find the cards in a YAML or JSON document, and give their keys the names that the rules use."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from etchdsl import limits
from etchdsl.cards.columns import NAMES, Columns, Path, if_notes, squash
from etchdsl.cards.drafts import own_keys, slug
from etchdsl.cards.fault_log import FaultLog
from etchdsl.cards.nodes import Faulty, Items, Keys, Node, Record, Text, is_blank, joined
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
        return bool(node.pairs) and all(isinstance(value, Keys) for _, value in node.pairs.values())
    return isinstance(node, Items) and any(isinstance(item, Keys) for item in node.items)


def is_of_cards(document: Node) -> bool:
    """Whether its keys name cards, and not sections."""
    if not isinstance(document, Keys):
        return False
    others = [node for key, node in document.pairs.values() if not _is_for_templates(key, node)]
    return all(isinstance(node, Keys) for node in others) and len(sections(document)) < len(others)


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
        self._match_keys([*cards, *self._faces(cards)], cards)
        kept = [card for card in without_templates(list(map(self._renamed, cards))) if not self._is_ignored(card)]
        sound = [Record(card, broken="<<" in card.pairs) for card in kept]
        noun = "key" if len(self.skipped) == 1 else "keys"
        skipped = [f"{noun} {few(list(map(quote, self.skipped)), 12)}"] if self.skipped else []
        if len(kept) < len(cards):
            skipped.append(counted(len(cards) - len(kept), "template"))
        return sorted(sound + records, key=lambda record: record.keys.place) if records else sound, skipped

    def _is_ignored(self, card: Keys) -> bool:
        labels = (card.pairs[key][1] for key in ("id", "name") if key in card.pairs)
        return card.is_model and any(isinstance(one, Text) and self.columns.ignores(one.text) for one in labels)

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

    def _faces(self, cards: list[Keys]) -> Iterator[Keys]:
        for card in cards if self.type.levels else ():
            if isinstance(levels := card.pairs.get("levels", (None, None))[1], Keys):
                yield from (face for _, face in levels.pairs.values() if isinstance(face, Keys))

    def _match_keys(self, holders: list[Keys], cards: list[Keys]) -> None:
        keys: dict[str, Text] = {}
        beside: dict[str, set[str]] = defaultdict(set)  # the keys that some card has together with this one
        for holder in holders:
            for folded, (key, _) in holder.pairs.items():
                keys.setdefault(folded, key)
        if len(keys) > limits.COLUMNS:
            message = f"the cards of a file may have at most {limits.COLUMNS:,} different keys"
            self.faults.error(cards[0].place, message, "Delete some.")
            return
        for shape in {frozenset(holder.pairs) for holder in holders}:
            for folded in shape:
                beside[folded] |= shape
        order, headings = list(keys), [key.text for key in keys.values()]

        def cells(at: int) -> list[str]:
            values = (card.pairs.get(order[at], (None, None))[1] for card in cards)
            return [value.text if isinstance(value, Text) else "" for value in values]

        for path, at in self.columns.assign(headings, cells):
            if path != ("level",) or not self.type.levels:
                self.paths[order[at]].append(path)
        if cards:
            taken = {path for paths in self.paths.values() for path in paths}
            self.columns.check_names(taken, headings, cards[0].place, self.faults)
        for folded, key in keys.items():
            if (
                key.lone
                or ":" in folded
                or folded == "<<"
                or (self.type.levels and squash(folded) in ("levels", "level"))
            ):
                self.paths[folded] = [(key.text,)]  # not for this class to judge
            elif folded not in self.paths:
                self._judge(key, {path[:1] for other in beside[folded] for path in self.paths.get(other, ())})

        same = (key for key, paths in self.paths.items() if [tuple(map(_folded, path)) for path in paths] == [(key,)])
        self.as_they_are = set(same) - {"levels"}

    def _judge(self, key: Text, taken: set[Path]) -> None:
        """A key that is no field holds notes, unless it is a part of a group, or nearly a field that its cards lack."""
        self.faults.report.offer(key.place, [*self.type.fields, *own_keys(self.type)])
        if self.columns.ignores(key.text) or not squash(key.text):
            self.skipped[key.text] = None
        elif group := next((name for name, *_ in sorted(taken) if self.columns.path(f"{name}.{key.text}")), None):
            hint = f"Indent it under `{group}:`. {if_notes(key.text)}"
            self.faults.error(key.place, f"{quote(key.text)} is a part of `{group}`", hint)
        elif meant := self.columns.nearly(key.text, taken):
            if meant == "level" and self.type.levels:
                meant = "levels"
            self.columns.refuse(key.text, meant, key.place, self.faults)
            self.paths[fold(key.text)] = [self.columns.path(meant) or (meant,)]
        else:
            self.columns.warn_unread(key.text, key.place, self.faults)
            self.skipped[key.text] = None

    def _renamed(self, card: Keys) -> Keys:
        is_model = card.is_model or _holds_models(card)
        if card.pairs.keys() <= self.as_they_are:
            return Keys(card.place, card.pairs, is_model)
        tree: dict[Any, Any] = {}
        for folded, (key, node) in card.pairs.items():
            if folded == "levels" and self.type.levels and isinstance(node, Keys):
                faces = {
                    level: (number, self._renamed(face) if isinstance(face, Keys) else face)
                    for level, (number, face) in node.pairs.items()
                }
                node = Keys(node.place, faces)
            for *above, last in self.paths.get(folded, ()):
                branch = tree
                for step in above:
                    branch = branch.setdefault(_folded(step), {}) if isinstance(branch, dict) else branch
                if not isinstance(branch, dict) or _folded(last) in branch:
                    self.faults.error(key.place, f"{quote(key.text)} gives what another key does", "Keep one of them.")
                else:
                    branch[_folded(last)] = key, node
        return Keys(card.place, _pairs(tree), is_model)


def _folded(step: str | int) -> str | int:
    return step if isinstance(step, int) else fold(step)


def _pairs(tree: dict[Any, Any]) -> dict[Any, tuple[Text, Node]]:
    """Keys such as `strike_power` or `ability_2` give a part of a figure, as they do in a sheet."""
    for step, inner in tree.items():
        if isinstance(inner, dict):
            node = joined(_pairs(inner))
            tree[step] = Text(node.place, str(step)), node
    return tree
