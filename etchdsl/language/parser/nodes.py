"""What each rule of the grammar builds. A builder takes the rule's place and then its children."""

from collections.abc import Callable
from functools import cache
from typing import Any

from etchdsl.diagnostics import Place
from etchdsl.language import syntax as s


class Several(list[Any]):
    """Nodes that each take a place of their own in the parent."""


@cache
def builder_of(rule: str) -> Callable[..., Any]:
    """A rule that `BUILDERS` leaves out builds the node of its own name: `for_each` a `ForEach`."""
    return BUILDERS.get(rule) or vars(s)[rule.title().replace("_", "")]


def _all(place: Place, *children: Any) -> list[Any]:
    return list(children)


def _only(place: Place, child: Any) -> Any:
    return child


def _word(word: s.Name | None) -> str:
    return word.text if word else ""


def _of(kind: type, children: tuple[Any, ...]) -> list[Any]:
    return [child for child in children if isinstance(child, kind)]


def _title(place: Place, title: s.Text, fewest: s.Number, most: s.Number | None, together: Any, usual: Any) -> s.Title:
    return s.Title(place, title, fewest.number, (most or fewest).number, bool(together), usual)


def _grid(place: Place, extend: Any, name: s.Name, personal: Any, rows: s.Number, columns: s.Number) -> s.Kind:
    return s.Kind(place, name, bool(extend), False, [], grid=s.Grid(place, rows.number, columns.number, bool(personal)))


def _card(place: Place, mode: s.Name | None, name: s.Name, path: Any, tab: Any, *lines: Any) -> s.Card:
    return s.Card(place, name, _word(mode), path, tab, list(lines))


def _levels(place: Place, first: s.Number, last: s.Number, *lines: s.Node) -> Several:
    return Several([s.Levels(place, first.number, last.number, _of(s.Field, lines)), *_of(s.Heading, lines)])


def _field(place: Place, name: s.Name, type: s.TypeName, default: s.Expr | None, *rest: Any) -> s.Field:
    *qualifiers, help = rest
    said = {qualifier: value for _, qualifier, value in qualifiers}
    least, most, seen = said.get("least"), said.get("most"), said.get("seen", "")
    again = next((at for at, sort, value in qualifiers if said[sort] != value), None)
    return s.Field(place, name, type, default, least, most, seen, help, "stays" in said, "if used" in said, again)


def _value(place: Place, name: s.Name, parameters: list[s.Field] | None, *cases: Any) -> s.Value:
    formula = cases[-1]
    for at, then, condition in reversed(cases[:-1]):
        formula = s.Conditional(at, condition, then, formula)
    return s.Value(place, name, parameters or [], formula)


def _change(
    place: Place, verb: s.Name, target: s.Expr, amount: s.Expr, floor: Any, condition: s.Expr | None = None
) -> s.Change:
    bounds = {floor[0].text: floor[1]} if floor else {}
    return s.Change(place, verb.text, target, amount, bounds.get("below"), bounds.get("above"), condition)


def _play(place: Place, *invocations: s.Invoke) -> Several:
    if len(invocations) == 1:
        invocations[0].place = place
    return Several(s.Invoke(each.place, "play", each.name, each.arguments) for each in invocations)


def _if(place: Place, condition: s.Expr, then: s.Block, otherwise: s.If | s.Block | None) -> s.If:
    if isinstance(otherwise, s.If):
        otherwise = [otherwise]
    return s.If(place, condition, then, otherwise or [])


def _pick(place: Place, amount: Any, name: s.Name, source: s.Expr, *rest: Any) -> s.Pick:
    up_to, count = amount or (False, None)
    secret, blind, prompt, decline, label, *requirements = rest
    end = source.place if source.place.line == name.place.line else name.place
    length = end.column + end.length - name.place.column
    each = s.Each(name.place._replace(length=length), name, source)
    return s.Pick(place, count, bool(up_to), each, prompt, decline, label, requirements, bool(secret), bool(blind))


def _require(place: Place, condition: s.Expr, *rest: Any) -> s.Require:
    if isinstance(case := rest[0], s.Expr) and len(rest) > 1:
        condition = s.Binary(place, "or", s.Unary(case.place, "not", case), condition)
    return s.Require(place, condition, rest[0] is True, rest[-1])


def _wishes(place: Place, verb: s.Name, *wishes: s.Wish) -> Several:
    for wish in wishes:
        wish.never = verb.text == "never"
    return Several(wishes)


def _example(place: Place, title: s.Text, *lines: s.Node) -> s.Example:
    script: list[Any] = [line for line in lines if not isinstance(line, s.Given | s.Statement)]
    return s.Example(place, title, _of(s.Given, lines), _of(s.Statement, lines), script)


def _reply(place: Place, reply: s.Text | s.Name | s.Number | s.CardName) -> s.Answer:
    if isinstance(reply, s.CardName):
        copy = "" if reply.copy is None else f"~{reply.copy}"
        return s.Answer(place, reply.id + copy + ("" if reply.level is None else f"@{reply.level}"))
    return s.Answer(place, str(reply.number) if isinstance(reply, s.Number) else _spelling(reply))


def _spelling(word: s.Name | s.Text) -> str:
    return word.raw if isinstance(word, s.Text) else word.text


def _is(place: Place, left: s.Expr, negated: s.Name | None, within: s.Name | None, right: s.Expr) -> s.Binary:
    operator = "is not" if negated else "is"
    return s.Binary(place, f"{operator} in" if within else operator, left, right)


def _lies(place: Place, card: s.Expr, negated: s.Name | None, facing: str) -> s.Unary:
    face_up = s.Unary(place, "face up", card)
    return face_up if (facing == "up") != bool(negated) else s.Unary(place, "not", face_up)


def _ranked(place: Place, source: s.Expr, only_best: bool, words: list[Any]) -> s.Ranked:
    """A measure without `highest` or `lowest` goes the same way as the one before."""
    highest = [False]
    for word in words[::2]:
        highest.append(word.text == "highest" if word else highest[-1])
    return s.Ranked(place, source, only_best, words[1::2], highest[1:])


def _put(place: Place, cards: Any, word: s.Name, zone: s.Expr, facing: str | None, *manner: Any) -> s.Put:
    as_it_is, if_able, until = manner
    return s.Put(place, cards, word.text == "under", zone, bool(if_able), facing or "", bool(as_it_is), until)


def _instead(place: Place, name: s.Name, arguments: Any, once: Any, condition: Any, body: Any = None) -> s.Reaction:
    """`prevent` has nothing happen instead."""
    return s.Reaction(place, s.Occasion(name.place, name, arguments or [], "instead"), once, condition, body or [])


def _ability(place: Place, card: s.Name | s.Text, *clauses: s.Node) -> s.Ability:
    name = s.Name(card.place, card.raw) if isinstance(card, s.Text) else card
    return s.Ability(place, name, list(clauses))


def _grant(place: Place, grant: s.Grant, condition: s.Expr | None) -> s.Grant:
    grant.condition = condition
    return grant


def _permit(place: Place, label: s.Name, arguments: Any, condition: Any, reason: s.Text | None = None) -> s.Permit:
    """`forbid` has a reason, and `allow` has none."""
    return s.Permit(place, label, arguments or [], condition, reason)


def _branch(place: Place, text: s.Text, eaches: Any, label: Any, *lines: s.Node) -> s.Branch:
    return s.Branch(place, text, eaches or [], label, _of(s.Require, lines), _of(s.Statement, lines))


# A word or sign that the grammar gives in quotes is left out. A named terminal arrives as a node: a
# number, a text, a card's name, or else a Name. A missing [part] arrives as None.
BUILDERS: dict[str, Callable[..., Any]] = {
    **dict.fromkeys(("start", "fields", "parameters", "carriers", "floor", "block", "cards"), _all),
    **dict.fromkeys(("things", "entries", "amount", "branches", "exprs", "names", "members", "effects"), _all),
    **dict.fromkeys(("eaches", "ranking"), _all),
    **dict.fromkeys(("hole", "text", "do", "brackets"), _only),
    **dict.fromkeys(("ring", "personal", "if_able", "up_to", "in_secret", "unseen", "as_it_is"), lambda at: True),
    # Declarations
    "game": _title,
    "kind": lambda at, extend, name, ring, members: s.Kind(at, name, bool(extend), bool(ring), members),
    "span": lambda at, first, last: s.Span(at, first.number, (last or first).number),
    "teams": lambda at, members: s.Kind(at, s.Name(at, "Team"), False, False, members, teams=True),
    "grid": _grid,
    "card": _card,
    "levels": _levels,
    "heading": lambda at, *parts: s.Heading(at, list(parts[:-1]), parts[-1]),
    "headed_field": lambda at, name, text, *rest: Several([_field(at, name, *rest), s.Heading(at, [name], text)]),
    "ignore": lambda at, *texts: Several(s.Heading(at, [], text) for text in texts),
    "copies_from": lambda at, column, blank: s.Copies(at, _spelling(column), None, blank and blank.number),
    "copies_each": lambda at, count: s.Copies(at, None, count.number),
    "on_the_back": lambda at, fields: s.Sided(at, fields, ("back",)),
    "on_both_sides": lambda at, fields: s.Sided(at, fields, ("front", "back")),
    "off_the_card": lambda at, fields: s.Sided(at, fields, ()),
    "pictured_icon": lambda at, name, path: s.Icon(at, name, None, path),
    "table": lambda at, fields: s.Holdings(at, None, fields),
    "field": _field,
    "one_type": lambda at, form, name: s.TypeName(at, _word(form), name),
    "many_type": lambda at, form, name: s.TypeName(at, form.text, name),
    "lists_type": lambda at, _, name: s.TypeName(at, "lists", name),
    "bound": lambda at, side, bound: (at, side.text, bound),
    "visible": lambda at: (at, "seen", "visible"),
    "visible_to": lambda at, viewers: (at, "seen", viewers.text),
    "top_visible": lambda at: (at, "seen", "top"),
    "hidden": lambda at: (at, "seen", "hidden"),
    "stays": lambda at: (at, "stays", True),
    "if_used": lambda at: (at, "if used", True),
    "value": _value,
    "case": lambda at, then, condition: (at, then, condition),
    "routine": lambda at, word, name, parameters, body: s.Routine(at, name, word.text, parameters or [], body),
    "moment": lambda at, name, parameters: s.Moment(at, name, parameters or []),
    "parameter": s.Field,
    "preview_aim": lambda at, formula, condition: s.Show(at, formula, condition, is_aim=True),
    "score": lambda at, formula, best: s.Score(at, formula, _word(best)),
    # Strategies
    "strategy": lambda at, name, *lines: s.Strategy(at, name, list(lines)),
    "when_asked": lambda at, choice, *wishes: s.WhenAsked(at, choice, list(wishes)),
    "wishes": _wishes,
    "wish": lambda at, best, target, condition: s.Wish(at, _word(best), target, condition),
    # Traits
    "trait": lambda at, name, takes, family, *clauses: s.Trait(at, name, "trait", takes or [], family, list(clauses)),
    "standing_rule": lambda at, word, name, *clauses: s.Trait(at, name, word.text, [], None, list(clauses)),
    "ability": _ability,
    "change_set": lambda at, *parts: _change(at, s.Name(at, "set"), *parts),
    "adjust": _change,
    "change_limit": lambda at, target, side, to, when: s.Change(at, f"at {side.text}", target, to, condition=when),
    "permit": _permit,
    "instead": _instead,
    "prevent": _instead,
    "grant": _grant,
    "give": lambda at, trait, card: s.Grant(at, "give", card, trait.name, trait.arguments),
    "take": lambda at, *names: s.Grant(at, "take", names[-1], *names[:-1]),
    "make": lambda at, card, model: s.Grant(at, "make", card, None, [model]),
    "occasion": lambda at, name, arguments, edge: s.Occasion(at, name, arguments or [], _word(edge)),
    # Statements
    "set_to": lambda at, *parts: _change(at, s.Name(at, "set"), *parts),
    "put": _put,
    "facing": lambda at, side: side.text,
    "play": _play,
    "invocation": lambda at, name, arguments: s.Invoke(at, "", name, arguments or []),
    "leave": lambda at, word: s.Leave(at, word.text),
    "record": lambda at, name, entries, text: s.Record(at, name, entries or [], text, None),
    "entry": lambda at, name, value: s.Entry(at, name, value or s.Name(name.place, name.text)),
    "say": lambda at, text, hearer: s.Record(at, None, [], text, hearer),
    "announce": lambda at, moment, now: s.Invoke(at, "announce", moment.name, moment.arguments, bool(now)),
    "until": lambda at, awaited, clauses: s.Lasting(at, awaited, None, clauses),
    "while_so": lambda at, condition, clauses: s.Lasting(at, None, condition, clauses),
    "for_good": lambda at, clauses: s.Lasting(at, None, None, clauses),
    "win": lambda at, verb, winners, reason: s.Ending(at, verb.text, winners, reason),
    "ending": lambda at, verb, reason: s.Ending(at, verb.text, None, reason),
    "if": _if,
    "repeat_forever": lambda at, body: s.Repeat(at, None, None, body),
    "repeat_times": lambda at, times, body: s.Repeat(at, times, None, body),
    "repeat_while": lambda at, condition, body: s.Repeat(at, None, condition, body),
    "turns": lambda at, first, body: s.Turns(at, first, False, body),
    "secretly": lambda at, body: s.Turns(at, None, True, body),
    "pick": _pick,
    "branch": _branch,
    "require": _require,
    # Examples
    "example": _example,
    "answer": lambda at, *replies: Several(replies),
    "reply": _reply,
    "combination": lambda at, *parts: s.Answer(at, " ".join(part.reply for part in parts)),
    "expect_record": lambda at, absent, name, entries: s.ExpectRecord(at, name, entries or [], bool(absent)),
    "expect_choice": lambda at, word, answer: s.ExpectChoice(at, answer.reply, word.text == "offered"),
    # Expressions
    "conditional": lambda at, then, condition, otherwise: s.Conditional(at, condition, then, otherwise),
    "best": lambda at, source, word, rest: _ranked(at, source, True, [word, *rest]),
    "sorted": lambda at, source, word, rest: _ranked(at, source, False, [word, *rest]),
    "where": lambda at, source, condition: s.Binary(at, "where", source, condition),
    "binary": lambda at, left, operator, right: s.Binary(at, operator.text, left, right),
    "prefix": lambda at, operator, operand: s.Unary(at, operator.text, operand),
    "is": _is,
    "lies": _lies,
    "exists": lambda at, operand: s.Unary(at, "exists", operand),
}
