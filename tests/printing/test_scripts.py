"""Scripts that run from right to left, and letters that join. The orders are those of Unicode's annex 9."""

import pytest
from printing.printed import printed

from etchdsl.cards.model import Card
from etchdsl.cards.wording import titles
from etchdsl.language.notation import Run
from etchdsl.printing import boxes, lettering
from etchdsl.printing.directions import left_to_right
from etchdsl.printing.fonts import Fonts
from etchdsl.printing.marks import paragraphs
from etchdsl.printing.shaping import outline

RULES = """game "T" for 1 player
format card text
card Unit from "units.yaml":
    text: text
phase game:
    win "x"
"""


@pytest.mark.parametrize(
    ("typed", "from_the_left"),
    [
        ("אב גד.", ".דג בא"),
        ("אב 12 34 גד", "דג 34 12 בא"),
        ("אב Fire Imp (rare) גד!", "!דג Fire Imp (rare) בא"),
        ("Say אב גד to me.", "Say דג בא to me."),
        ("Shield: אב גד.", ".דג בא :Shield"),
    ],
)
def test_order(typed, from_the_left):
    (line,) = left_to_right([[typed]])
    assert "".join(each.text[::-1] if each.is_backwards else each.text for each in line) == from_the_left


def test_arabic_letters_take_their_joined_forms_and_brackets_are_mirrored():
    font = Fonts().usual
    forms = "\ufeb3\ufefc\ufee1"  # initial seen, final lam with alef, and meem alone
    assert outline(font, "سلام", True).path.getCode() == outline(font, forms, True).path.getCode()
    assert outline(font, "(", True).path.getCode() == outline(font, ")", False).path.getCode()


def test_a_joiner_is_heeded_and_a_mark_of_direction_has_no_ink():
    fonts, texts = Fonts(), ("یخ", "ی\u200cخ", "\u2067یخ")
    joined, parted, marked = (lettering.line(fonts, text, lettering.Style(10)) for text in texts)
    assert parted.width > joined.width == marked.width and not fonts.lacking


@pytest.mark.parametrize("word", ["بسم", "وسم", "بِسم"])
def test_letters_join_across_a_change_of_style(word):
    def width(*texts):
        ((whole,),) = paragraphs(Fonts(), None, [*map(Run, texts)], lettering.Style(10), 100)
        return whole.width

    assert width(word[:-2], word[-2:]) == pytest.approx(width(word), abs=0.01)


@pytest.mark.parametrize("name", ["کتاب\u200cها", "א\u200f!", "火\u3000竜"])
def test_a_name_keeps_its_joiners_and_spaces_where_another_card_quotes_it(name):
    assert titles([Card("a", name, "Unit", 1, {}, None)]) == {"a": name}


def test_a_word_that_joins_is_not_broken():
    with pytest.raises(boxes.NoRoom):
        boxes.flow(lettering.words(Fonts(), "س" * 30, lettering.Style(10), 50), 50)


def test_a_paragraph_starts_at_the_top_right_and_keeps_its_order_across_styles(tmp_path):
    (tmp_path / "game.rules").write_text(RULES)
    (tmp_path / "units.yaml").write_text(f"- {{id: a, text: 'א **ב**ג 12 {'ססס ' * 12}ת'}}", encoding="utf-8")
    (card,) = printed(tmp_path, tmp_path / "game.rules")[0].sides
    at = {letter.text: letter for letter in card.letters if letter.size > 7}
    assert at["1"].x < at["2"].x < at["ג"].x < at["ב"].x < at["א"].x
    assert at["ת"].y > at["א"].y and card.x + card.width / 2 - at["א"].x < 5
    assert max(letter.x for letter in card.letters if letter.y == at["ת"].y) == pytest.approx(at["א"].x, abs=0.5)
