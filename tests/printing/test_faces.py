"""What the rules can put on a card: marks in its text, fields on its back, and charts."""

import pytest
from printing.printed import edit, etch, ids, printed, side_of, squeezed

import etchdsl
from etchdsl.language.notation import Run, plain, runs
from etchdsl.printing.selection import select

ICONS = {"heart": Run("♥"), "coin": Run("[coin]", picture="coin.png")}


def set_in(side, font):
    return "".join(letter.text for letter in side.letters if letter.font.endswith(font))


@pytest.mark.parametrize(
    ("text", "reads"),
    [
        ("Gain a [Heart].", "Gain a ♥."),
        ("**Flying**\\nPay 2 [coin] for a [heart].", "Flying / Pay 2 [coin] for a ♥."),
        ("Draw.\n\n  *Then* _rest_.\n", "Draw. Then rest."),
        ("2*X*3 and 2 * 3 * 4, snake_case_name, ____", None),
        ("[no icon] [spade] <b>x</b> &amp; `y` [a](b) # 1. *open", None),
        ("\\*a\\* \\[heart] C:\\\\new", "*a* [heart] C:\\new"),
        ("", None),
    ],
)
def test_marks_read_well_in_plain_type_and_are_only_characters_unless_asked_for(text, reads):
    assert plain(text, ICONS) == (reads or text)
    assert plain(text, None) == text


def test_marks_nest():
    assert runs("**a *b [coin]***", ICONS) == [
        Run("a ", True),
        Run("b ", True, True),
        Run("[coin]", True, True, "coin.png"),
    ]


def test_marks_are_printed_as_type(wood, tmp_path):
    edit(wood, "    tier: number\n", "    tier: number\n    gift: list of Gift\n")
    edit(wood, "phase game:", 'trait loot(n: number): Gift\n    text "Take ***{n}*** card(s)."\nphase game:')
    pages = printed(tmp_path, wood, "--set", "bear.gift=loot 7")
    owl, bear = side_of(pages, "owl"), side_of(pages, "bear")
    assert set_in(owl, "Sans-Bold").endswith("Flying") and "FlyingPay2togaina♥." in owl.text()
    assert (
        next(each.y for each in owl.letters if each.text == "P") > next(e.y for e in owl.letters if e.text == "F") + 2
    )
    assert (set_in(bear, "Sans-Oblique"), set_in(bear, "BoldOblique")) == ("Itsleeps.", "7")
    assert "Take7cards." in bear.text() and "TakeXcard(s)." in pages[-1].text()


def test_the_table_shows_no_marks_paths_or_notes(wood, monkeypatch):
    monkeypatch.setattr("etchdsl.session.saves.folder", lambda: wood.parent / "saves")
    output = " ".join(etch("play", wood, "--seed", 1, input="look bear\nowl\n").output.split())
    assert "It sleeps." in output and "Flying / Pay 2 [coin] to gain a ♥." in output
    assert not any(part in output for part in ("*", "art/", "Too strong"))


def test_a_field_goes_on_the_sides_that_the_rules_name(wood, tmp_path):
    edit(wood, "print cover on the back", "print text on the back\n    keep cover off the card")
    fronts, backs, _ = printed(tmp_path, wood, "--only", "bear")
    assert "TIER2" in fronts.text() and "sleeps" not in fronts.text() and "strong" not in fronts.text()
    assert backs.sides[0].text() == "BeastTIER2TEXTItsleeps."


def test_a_game_may_use_the_new_words_as_its_own(tmp_path):
    (tmp_path / "a.yaml").write_text("- {id: icon, print: oil, keep: 1, format: 2, chart: 3}")
    fields = "".join(f"    {name}: number\n" for name in ("keep", "format", "chart"))
    rules = f'game "A" for 1 player\nkind picture: oil, ink\ncard Card from "a.yaml":\n    print: picture\n{fields}'
    (tmp_path / "a.rules").write_text(f'{rules}phase game:\n    win "{{icon.keep}}"\n')
    assert "PRINT✦oilKEEP1FORMAT2CHART3" in printed(tmp_path, tmp_path / "a.rules")[0].text()


@pytest.mark.parametrize(
    ("file", "old", "new", "changed"),
    [
        ("beasts.yaml", "**Flying**", "*Flying*", {"owl"}),
        ("beasts.yaml", "art/cave.jpg", "art/owl.png", {"bear"}),
        ("beasts.yaml", "art/owl.png", "art/coin.png", {"owl"}),
        ("beasts.yaml", "Too strong?", "Fine.", set()),
        ("sample.rules", '"art/coin.png"', '"art/owl.png"', {"owl"}),
        ("weather.yaml", "reach: 2", "reach: 3", {"weather_chart"}),
    ],
)
def test_a_stamp_follows_marks_pictures_backs_and_rows(wood, file, old, new, changed):
    before = etchdsl.load(wood)
    edit(wood.with_name(file), old, new)
    assert {design.card.id for design in select(etchdsl.load(wood), earlier=before).wanted} == changed


def test_a_region_of_etchinstone_is_one_card_with_the_figures_of_its_card_files(tmp_path):
    (front,), (back,), _ = (page.sides for page in printed(tmp_path, "etchinstone", "--only", "enemy_1_2"))
    enemies = "NUMBER HP INITIATIVE ATTACK ARMOR XP  1 7 8 1■ ■1 4  2 11 4 2▲ ▲1 7  3 9 6 2● ●2 5"
    assert front.text().startswith(squeezed(f"REGION 1 Jade Mountains enemy {enemies}"))
    assert squeezed("XP  1 12 ■yellow 2 5  2 8 ●blue 1 3  3 11 ▲red 2 4") in back.text()


def test_a_long_chart_has_every_row_once_and_in_order(wood, tmp_path):
    rows = "".join(f"- {{id: w{n}, name: Wind, roll: {n}, reach: {n + 500}}}\n" for n in range(145, 100, -1))
    wood.with_name("weather.yaml").write_text(rows)
    fronts, backs, _ = printed(tmp_path, wood, "--only", "Weather")
    assert set(ids([fronts])) == {"weather_chart"} and len(fronts.sides) > 1
    text = "".join(side.text() for pair in zip(fronts.sides, backs.sides, strict=True) for side in pair)
    places = [text.index(f"{n}Wind{n + 500}") for n in range(101, 146)]
    assert places == sorted(places) and text.count("Wind") == 45


def test_a_chart_with_too_many_columns_labels_each_row(wood, tmp_path):
    fields = "".join(f"    quantity_{letter}: number = {n}\n" for n, letter in enumerate("abcdefgh", 1))
    edit(wood, "    reach: number\n", f"    reach: number\n{fields}")
    text = printed(tmp_path, wood, "--only", "fog")[0].text()
    assert all(text.count(f"QUANTITY{letter}{n}") == 2 for n, letter in enumerate("ABCDEFGH", 1))
