"""What the parser accepts and builds. Its messages are in tests/messages."""

import pytest

from etchdsl import limits
from etchdsl.diagnostics import Faults, Report
from etchdsl.language import syntax
from etchdsl.language.parser import parse
from etchdsl.language.parser.cursor import RESERVED
from etchdsl.language.parser.grammar import grammar, spellings
from etchdsl.language.parser.nodes import BUILDERS, builder_of

KEYWORDS = sorted(word for word in spellings() if word.isalpha())


def shape(node):
    """A node as nested tuples, without its places."""
    match node:
        case list():
            return [shape(item) for item in node]
        case syntax.Name():
            return node.text
        case syntax.Number():
            return node.number
        case syntax.Unary() | syntax.Binary():
            return tuple(shape(part) for key, part in vars(node).items() if key != "place")
        case syntax.Node():
            return (type(node).__name__, *(shape(part) for key, part in vars(node).items() if key != "place"))
    return node


def declarations(text):
    report = Report()
    nodes = parse("game.rules", text, report)
    assert not report.diagnostics, str(Faults(report.diagnostics))
    return nodes


def messages(text):
    report = Report()
    parse("game.rules", text, report)
    return [diagnostic.message for diagnostic in report.diagnostics]


def test_every_rule_of_the_grammar_builds_something():
    rules = [rule for rule in grammar().rules if rule.alias or not rule.options.expand1]
    names = {str(rule.alias or rule.origin.name) for rule in rules}
    assert all(builder_of(name) for name in names if not name.startswith("_"))
    assert set(BUILDERS) <= names


@pytest.mark.parametrize(
    ("text", "tree"),
    [
        ("1 + 2 * 3", ("+", 1, ("*", 2, 3))),
        ("1 - 2 - 3", ("-", ("-", 1, 2), 3)),
        ("(1 + 2) * -3", ("*", ("+", 1, 2), ("-", 3))),
        ("a or not b is not in c and d", ("or", "a", ("and", ("not", ("is not in", "b", "c")), "d"))),
        ("a.b otherwise 0 + 1", ("+", ("otherwise", ("Dot", "a", "b", None), 0), 1)),
        ("a if b else c if d else e", ("Conditional", "b", "a", ("Conditional", "d", "c", "e"))),
        ("top 2 of deck", ("Top", 2, "deck")),
        ("top + 1", ("+", "top", 1)),
        ("1 to to", ("to", 1, "to")),
        ("notes + iffy + order", ("+", ("+", "notes", "iffy"), "order")),
        ("wolf~2@3", ("CardName", "wolf", 2, 3)),
        ("010", 10),
        ("größe", "größe"),
        (r'"a {b} \{c} \"d\" e\f # g"', ("Text", ["a ", "b", ' {c} "d" e\\f # g'], 'a {b} {c} "d" e\\f # g')),
    ],
)
def test_formulas(text, tree):
    (value,) = declarations(f"value v = {text}")
    assert shape(value.formula) == tree


@pytest.mark.parametrize("text", ["", "1 +", "a b", '"{"', "99999999999"])
def test_a_bad_formula_is_reported(text):
    assert len(messages(f"value v = {text}")) == 1


def test_a_reading_that_is_given_up_leaves_nothing_behind():
    (routine,) = declarations("to p:\n    a\n    b\n    put\n    reveal x, y, top, every\n    say")
    one, two, put, reveal, say = routine.body
    assert [step.name.text for step in (one, two, put, say)] == ["a", "b", "put", "say"]
    assert shape(reveal.things) == ["x", "y", "top", "every"]


def test_a_place_spans_its_node_up_to_the_end_of_the_line():
    text = 'value v = (a + b) * f(c,  # why\n    d)\nshow "so {e.f}"'
    value, show = declarations(text)

    def quote(node):
        return text.split("\n")[node.place.line - 1][node.place.column - 1 :][: node.place.length]

    assert quote(value) == "value v = (a + b) * f(c,"
    assert quote(value.formula.left) == "a + b"
    assert quote(value.formula.right.arguments[1]) == "d"
    assert quote(show.thing.parts[1]) == "e.f"


@pytest.mark.parametrize(
    "text",
    [
        "kind K: a,|b",
        "kind K:|a, b",
        "value v =|a +|b|- c",
        "value v = a|where b|and c|or d|with highest e",
        "value v = a|if b|else c|otherwise d",
        "value v = f(|a,|b|)",
        'to p:\n  choose c from z|"Which?"|or "None":\n   require a|"No."',
        'to p:\n  if a: record r(a)|"Text."',
        "rule r:\n  increase a by 1|if b",
    ],
)
def test_a_line_goes_on(text):
    assert shape(declarations(text.replace("|", "\n        "))) == shape(declarations(text.replace("|", " ")))


def test_blocks_are_not_taken_for_lines_that_go_on():
    (value,) = declarations("value v:\n    -1 if a\n    -2 if b\n    otherwise 0")
    assert shape(value.formula) == ("Conditional", "a", ("-", 1), ("Conditional", "b", ("-", 2), 0))
    (routine,) = declarations("to p:\n    if a:\n        if b: c\n\n  # aside\n    else: d")
    assert shape(routine.body[0].otherwise) == [("Invoke", "", "d", [], False)]


@pytest.mark.parametrize("word", KEYWORDS)
def test_a_keyword_can_be_a_name_or_is_said_to_be_reserved(word):
    card, value = declarations(f"card C:\n    {word}: number\nvalue v = c.{word}")
    assert card.lines[0].name.text == value.formula.name.text == word
    text = f"value {word} = 1\nto p({word}: T):\n    set {word} to {word} + f({word})\n    put {word} in {word}"
    if word in RESERVED:
        assert set(messages(text)) == {f"`{word}` is a reserved word, so it cannot be a name"}
    else:
        change, put = declarations(text)[1].body
        assert shape([change.target, change.amount]) == [word, ("+", word, ("Call", "f", [word]))]
        assert shape(put) == ("Put", [word], False, word, False, "", False, None)


NAMED_ALL_OVER = """
moment W(W: W)
to W(W: W):
    W(W)
    W
    put 2 W in W
    put (W) W, W under W
    put top W of W in W if able
    reveal W to W
    announce W
    repeat W * 2 times: play W
    for each W in W to W: reduce W by W, not below W
    if W has W or W is face up: turn W face down
    choose W W from W without looking "?" as W
    next time W: say "{W}" to W
    next time W ends if W to -1: pass W to W
    in force: traits of W, traits of W.W
trait W: W
    W: W = W, at least W
    when W(W) if W: set W to W
    when W begins: win for W "!"
"""


@pytest.mark.parametrize(
    "word",
    """a ability after all before copy give instead make new now on once order prevent remove
    stays take traits until while your""".split(),  # noqa: SIM905
)
def test_the_words_of_effects_read_as_any_other_name(word):
    plain = repr(shape(declarations(NAMED_ALL_OVER.replace("W", "xyz"))))
    assert repr(shape(declarations(NAMED_ALL_OVER.replace("W", word)))) == plain.replace("xyz", word)


def test_sound_declarations_survive_a_broken_one():
    nodes = parse("game.rules", "value a = 1\nvalue b = +\nvalue c = 3", Report())
    assert [node.name.text for node in nodes] == ["a", "c"]


@pytest.mark.parametrize(
    ("make", "limit"),
    [
        (lambda n: "value v = " + "(" * n + "1" + ")" * n, limits.NESTING),
        (lambda n: "to p:\n" + "".join(" " * i + "repeat:\n" for i in range(1, n)) + " " * n + "stop", limits.NESTING),
        (lambda n: "value v = 1" + " + 1" * n, limits.CHAIN),
        (lambda n: "value v = " + "not " * n + "a", limits.CHAIN),
        (lambda n: "value v:\n" + " 1 if a\n" * n + " otherwise 0", limits.CHAIN),
        (lambda n: "to p:\n if a: b\n" + " else if a: b\n" * (n - 2), limits.CHAIN),
        (lambda n: f"value v = {n}", limits.NUMBER),
        (lambda n: "#" * n, limits.RULES_CHARACTERS),
        (lambda n: "kind K: a" + ", a" * ((n - 3) // 2), limits.LINE_WORDS),
    ],
)
def test_limits(make, limit):
    assert messages(make(limit)) == []
    (message,) = messages(make(limit + 1))
    assert f"limit of {limit:,}" in message


def test_a_file_of_too_many_words_or_mistakes_is_cut_short():
    (message,) = messages("a " * limits.RULES_WORDS)
    assert f"limit of {limits.RULES_WORDS:,}" in message
    assert len(messages("value v = $\n" * 1000)) == limits.SYNTAX_ERRORS + 1
