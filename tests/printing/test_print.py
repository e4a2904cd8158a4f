import subprocess
from collections import Counter
from pathlib import Path

import matplotlib
import pdfplumber
import pytest
from printing.printed import MM, edit, etch, ids, printed, side_of, squeezed
from shipped_games import shipped_game

import etchdsl
from etchdsl import limits, shipped
from etchdsl.printing.document import on_sheets
from etchdsl.printing.layout import Cut, Layout
from etchdsl.printing.selection import select

RULES = """
game "Small" for 2 to 4 players
kind Color: red, dark_green
kind Good: gold, wood, stone
group Step:
    cost: number
    gain: number
card Unit from "units.yaml":
    copies from quantity
    color: optional Color
    good: optional Good
    power: number = 1
    flying: flag
    steps: list of Step
    friend: optional Unit
    abilities: list of Ability
    text: optional text
trait burning(amount: number): Ability
    text "Burn {amount} card(s)."
option rounds: number = 6, at least 1, at most 9 "How long it lasts."
variant sudden_death:
    text "The first loss ends it."
phase game:
    say "{rounds}"
"""
UNITS = """
- {id: imp, quantity: 7, color: red, abilities: [burning 1]}
- {id: ogre, quantity: 3, power: 47, flying: yes, friend: imp, steps: [11 12, 13 14], abilities: [burning 3]}
- {id: elf, color: dark green, good: gold}
- {id: ghost, quantity: 0}
"""
LEVELLED = """
game "Levels" for 1 player
card Unit from "units.yaml":
    for each level from 1 to {top}:
        power: number
phase game:
    say "Ready."
"""


def game_in(folder, units=UNITS, rules=RULES):
    folder.mkdir(exist_ok=True)
    (folder / "units.yaml").write_text(units, encoding="utf-8")
    (folder / "small.rules").write_text(rules, encoding="utf-8")
    return folder / "small.rules"


def levelled(folder, cards, top=4):
    """Card N has power N0L at level L."""
    levels = ({level: {"power": 100 * n + level} for level in range(1, top + 1)} for n in range(1, cards + 1))
    units = "".join(f"- {{id: u{n}, levels: {each}}}\n" for n, each in enumerate(levels, 1))
    return game_in(folder, units, LEVELLED.format(top=top))


@pytest.fixture(scope="module")
def small(tmp_path_factory):
    folder = tmp_path_factory.mktemp("small")
    return printed(folder, game_in(folder))


# What is on the paper


def test_each_card_comes_in_its_number_of_copies(small):
    assert Counter(ids(small)) == {"imp": 7, "ogre": 3, "elf": 1}
    assert [len(page.sides) for page in small] == [9, 2, 0]


def test_a_number_at_its_default_of_zero_is_left_out(tmp_path):
    rules = RULES.replace("power: number = 1", "power: number = 0\n    cost: number")
    pages = printed(tmp_path, game_in(tmp_path, "- {id: imp, cost: 0}\n- {id: ogre, power: 4, cost: 2}", rules))
    assert "POWER" not in side_of(pages, "imp").text() and "COST0" in side_of(pages, "imp").text()
    assert "POWER" in side_of(pages, "ogre").text()


def test_a_card_shows_every_figure_with_its_label(small):
    text = side_of(small, "ogre").text()
    for part in ("Ogre", "POWER47", "flying", "FRIENDImp", "COSTGAIN11121314", "Burning3:Burn3cards."):
        assert part in text
    assert "Burn1card." in side_of(small, "imp").text()
    assert "flying" not in side_of(small, "imp").text()


def test_a_colour_comes_with_its_word_and_a_shape_of_its_own(small):
    imp, elf = side_of(small, "imp").text(), side_of(small, "elf").text()
    assert "▲red" in imp and "●darkgreen" in elf
    assert "●darkgreengold" in elf  # gold among goods is no colour, and so has no shape


def test_the_last_page_lists_traits_and_options(small):
    for part in (
        "For 2 to 4 players.",
        "Burning X Burn X card(s).",
        "Rounds How long it lasts. Default: 6. At least 1. At most 9.",
        "Sudden death The first loss ends it. Default: off.",
    ):
        assert squeezed(part) in small[-1].text()


def test_a_long_list_of_traits_runs_on(tmp_path):
    traits = "".join(f'trait t{n}: Ability\n    text "Does no. {n}."\n' for n in range(70))
    pages = printed(tmp_path, game_in(tmp_path, rules=RULES + traits), "--only", "elf")
    assert len(pages) == 3
    assert all(f"Doesno.{n}." in pages[1].text() + pages[2].text() for n in range(70))
    assert all(10 < letter.y < 287 for page in pages[1:] for letter in page.letters)


@pytest.mark.parametrize(("paper", "size"), [("a4", (210, 297)), ("Letter", (215.9, 279.4))])
def test_cut_marks_lie_a_poker_card_apart(tmp_path, paper, size):
    page = printed(tmp_path, game_in(tmp_path), "--paper", paper)[0]
    assert (page.width, page.height) == pytest.approx(size, abs=0.1)
    left, top = (size[0] - 3 * 63) / 2, (size[1] - 3 * 88) / 2
    above = sorted({round(line["x0"] / MM, 2) for line in page.lines if line["bottom"] / MM < top - 1})
    beside = sorted({round(line["top"] / MM, 2) for line in page.lines if line["x1"] / MM < left - 1})
    assert above == pytest.approx([left + 63 * n for n in range(4)], abs=0.05)
    assert beside == pytest.approx([top + 88 * n for n in range(4)], abs=0.05)
    assert (page.sides[0].x, page.sides[0].y) == pytest.approx((left + 31.5, top + 44), abs=0.05)


def test_a_playing_card_has_its_pips_and_an_index_each_way_up(tmp_path):
    pages = printed(tmp_path, "hearts", "--only", "seven_of_clubs,queen_of_spades")
    seven, queen = pages[0].sides
    assert (seven.text() + seven.text(180)).count("♣") == 7 + 2
    assert queen.text().endswith("Q♠") and queen.text(180) == "Q♠"


def test_a_card_that_the_rules_look_up_has_those_numbers_in_its_corner(tmp_path):
    rules = RULES.replace("    flying:", "    region: number\n    number: number\n    flying:")
    rules += '    say "{count(every Unit where it.region is 2 and it.number is 3)}"\n'
    (side,) = printed(tmp_path, game_in(tmp_path, "- {id: imp, region: 2, number: 3}", rules))[0].sides
    corner = "".join(each.text for each in side.letters if each.x < side.x - 17 and each.y < side.y - 28)
    assert corner == "2·3"
    assert "REGION2NUMBER3" in side.text()


def test_a_table_with_too_many_columns_becomes_lines(tmp_path):
    names = [f"quantity_{letter}" for letter in "abcdefghij"]
    rules = RULES.replace("    cost: number\n    gain: number\n", "".join(f"    {name}: number\n" for name in names))
    pages = printed(tmp_path, game_in(tmp_path, "- {id: a, steps: [0 1 2 3 4 5 6 7 8 9]}", rules))
    assert "".join(f"QUANTITY{letter}{n}" for n, letter in enumerate("ABCDEFGHIJ")) in pages[0].sides[0].text()


@pytest.mark.parametrize("name", shipped.games())
def test_every_shipped_game_prints_whole(name):
    game = shipped_game(name)
    selection = select(game)
    pdf = on_sheets(Layout(game, Cut()), selection, "a.pdf", "a4", False, False).files["a.pdf"]
    on_paper = {each.card.id: each.copies for design in selection.wanted for each in design.rows or [design]}
    assert on_paper == {card.id: card.copies for cards in game.cards.by_type.values() for card in cards if card.copies}
    assert pdf.startswith(b"%PDF") and b"Helvetica" not in pdf


# Levels and backs


@pytest.mark.parametrize(("size", "turn"), [("poker", 0), ("90x100", 0), ("100x60", 90)])
def test_backs_line_up_with_their_fronts_even_in_a_short_last_row(tmp_path, size, turn):
    front, back, _ = printed(tmp_path, levelled(tmp_path, 5 if size == "poker" else 3), "--size", size)
    assert len(front.sides) == len(back.sides)
    for n, side in enumerate(front.sides, 1):
        (behind,) = [b for b in back.sides if (front.width - b.x, b.y) == pytest.approx((side.x, side.y), abs=0.05)]
        assert behind.stamp() == side.stamp()
        # Flipped on its long edge, the sheet shows a direction mirrored: what ran at 90 degrees runs at 270.
        for level, where, angle in (
            (1, side, turn),
            (2, side, turn + 180),
            (3, behind, 180 - turn),
            (4, behind, -turn),
        ):
            assert f"POWER{n}0{level}" in where.text(angle % 360)


def test_it_says_which_edge_to_flip_on(tmp_path):
    result = etch("print", levelled(tmp_path, 1), "--to", tmp_path / "a.pdf")
    assert "flipping on the long edge" in result.output
    assert b"DuplexFlipLongEdge" in (tmp_path / "a.pdf").read_bytes()


def test_folding_puts_each_back_beside_its_front(tmp_path):
    page, _ = printed(tmp_path, levelled(tmp_path, 3), "--fold")
    folds = {round(line["top"] / MM, 1) for line in page.lines if line["dash"] and line["dash"][0]}
    for n, (front, back) in enumerate(zip(page.sides[::2], page.sides[1::2], strict=True), 1):
        assert f"POWER{n}01" in front.text(90) and f"POWER{n}04" in back.text(90)
        assert (front.x, abs(front.y - back.y)) == pytest.approx((back.x, 63), abs=0.05)
        assert round((front.y + back.y) / 2, 1) in folds


@pytest.mark.parametrize(("top", "sides"), [(1, [1, 0]), (2, [1, 0]), (3, [1, 1, 0]), (7, [2, 2, 0])])
def test_every_level_is_printed_once(tmp_path, top, sides):
    pages = printed(tmp_path, levelled(tmp_path, 1, top))
    assert [len(page.sides) for page in pages] == sides
    text = "".join(page.text() for page in pages)
    assert [text.count(f"POWER10{level}") for level in range(1, top + 1)] == [1] * top


@pytest.mark.parametrize(
    ("line", "place", "step", "is_flipped"),
    [
        ("", "pile of Unit", "shuffle deck", False),
        ("", "line of Unit, visible", "turn deck face down", False),
        ("", "pile of Unit, top card visible", "shuffle deck", True),
        ("    print levels on both sides\n", "pile of Unit", "shuffle deck", True),
    ],
)
def test_levels_stay_off_the_back_of_a_hidden_card(tmp_path, line, place, step, is_flipped):
    game = levelled(tmp_path, 1)
    edit(game, "phase game:", f"{line}the table has:\n    deck: {place}\nphase game:\n    {step}")
    fronts, backs, _ = printed(tmp_path, game, "--backs")
    if is_flipped:
        assert "POWER103" in backs.text()
    else:
        assert [side.text() for side in backs.sides] == ["Unit", "Unit"]
        first, second = fronts.sides
        assert "nextcardforlevel3" in first.text(180) and "POWER103" in second.text(0)


def test_a_plain_back_gives_nothing_away(tmp_path):
    first = printed(tmp_path, game_in(tmp_path), "--backs")
    later = printed(tmp_path, game_in(tmp_path, rules=RULES.replace("Small", "Small II")), "--backs", "--only", "elf")
    assert [side.text() for page in (first[1], first[3], later[1]) for side in page.sides] == ["Unit"] * 12


def test_an_action_card_of_etchinstone_has_the_figures_of_its_card_file(tmp_path):
    front, back, _ = printed(tmp_path, "etchinstone", "--only", "blue_destruction")
    first = "UPGRADE COST 2 INITIATIVE 1 BOOST 1 ARMOR 1 NEUTRAL attack 2 ETHER attack 6 ▲red ENCOUNTER enemy 1"
    assert squeezed(f"{first} CIRCUMSTANCE Hazardous environment: Lose") in front.sides[0].text()
    assert [page.sides[0].text(angle)[:6] for page in (front, back) for angle in (0, 180)] == [
        "LEVEL1", "LEVEL2", "LEVEL4", "LEVEL3",
    ]  # fmt: skip


# Text


def test_accents_and_markup_print_as_written(tmp_path):
    name, text = "Zoe\u0308 Łódź Жук", "**a** *b* [c] \\n <b>bold</b> &amp; (a) \\b {power} <img src='x'/> ) Tj"
    path = game_in(tmp_path)
    pages = printed(tmp_path, path, "--only", "elf", "--set", f"elf.name={name}", "--set", f"elf.text={text}")
    assert "ZoëŁódźЖук" in pages[0].sides[0].text()
    assert squeezed(text) in pages[0].sides[0].text()


@pytest.mark.parametrize("text", [" ".join(f"word{n}" for n in range(130)), "x" * 400])
def test_long_text_shrinks_and_stays_inside_the_frame(tmp_path, text):
    (side,) = printed(tmp_path, game_in(tmp_path, f"- {{id: a, text: {text}}}"))[0].sides
    assert squeezed(text) in side.text()
    assert min(letter.size for letter in side.letters if letter.text in "wx") >= 5.49


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("竜", "has `竜` (U+7ADC), which the font lacks"),
        ("a\\eb", "has U+001B, which the font lacks"),
        ("\uf001", "has U+F001, which the font lacks"),
    ],
    ids=["lacking", "control", "private"],
)
def test_a_character_that_cannot_be_printed_is_marked_and_reported(tmp_path, text, message):
    path = game_in(tmp_path, f'- {{name: Fine}}\n- {{name: Old Troll, text: "{text}"}}')
    result = etch("print", path, "--to", tmp_path / "a.pdf")
    assert result.exit_code == 0
    assert "units.yaml:2:" in result.stderr and "the card Old Troll" in result.stderr and message in result.stderr
    assert "Fine" not in result.stderr
    assert "\ufffd" in [letter.text for letter in printed(tmp_path, path)[0].sides[1].letters]


def test_every_card_with_a_lacking_character_is_named(tmp_path):
    units = "- {name: Ash, text: 竜}\n- {name: Fine}\n- {name: Oak, text: ے 竜}\n- {name: Elm, text: ے}"
    said = etch("print", game_in(tmp_path, units), "--to", tmp_path / "a.pdf").stderr
    assert "here and in the card Oak" in said and "here and in the card Elm" in said and "Fine" not in said


def test_text_that_does_not_fit_is_reported_by_name_and_nothing_is_written(tmp_path):
    path = game_in(tmp_path, f"- {{name: Fine}}\n- {{name: Old Troll, text: {'word ' * 2000}}}")
    result = etch("print", path, "--to", tmp_path / "a.pdf")
    assert result.exit_code == 1 and not (tmp_path / "a.pdf").exists()
    assert "the card Old Troll (`old_troll`) has more on it than fits" in result.stderr


def test_a_character_lacking_in_a_traits_text_is_reported_once(tmp_path):
    result = etch("print", game_in(tmp_path, rules=RULES.replace("Burn {", "竜 {")), "--to", tmp_path / "a.pdf")
    assert result.stderr.count("warning") == 1
    assert "the card Imp" in result.stderr and "is printed here and in" in result.stderr


def test_another_font_supplies_what_the_usual_one_lacks(tmp_path):
    font = Path(matplotlib.get_data_path(), "fonts/ttf/STIXGeneral.ttf")
    path = game_in(tmp_path, "- {id: a, text: Ⓐ ✿}")
    assert "U+24B6" in etch("print", path, "--to", tmp_path / "a.pdf").stderr
    fonts = {letter.text: letter.font for letter in printed(tmp_path, path, "--font", font)[0].sides[0].letters}
    assert "STIX" in fonts["Ⓐ"] and "DejaVu" in fonts["✿"]


# Stamps and changes


@pytest.mark.parametrize(
    ("old", "new", "changed"),
    [
        ("power: 47", "power: 48", {"ogre"}),
        ("13 14", "13 15", {"ogre"}),
        ("flying: yes", "flying: no", {"ogre"}),
        ("good: gold", "good: wood", {"elf"}),
        ("id: imp,", "id: imp, name: Sprite,", {"imp", "ogre"}),
        ("Burn {", "Scorch {", {"imp", "ogre"}),
        ("power: number = 1", "power: number = 2", {"imp", "elf"}),
        ("quantity: 7", "quantity: 8", set()),
        ("How long it lasts.", "Its length.", set()),
    ],
)
def test_a_stamp_changes_just_when_what_is_on_the_card_does(tmp_path, old, new, changed):
    paths = game_in(tmp_path / "a"), game_in(tmp_path / "b", UNITS.replace(old, new), RULES.replace(old, new))
    before, after = ({design.card.id: design.stamp for design in select(etchdsl.load(path)).wanted} for path in paths)
    assert {card for card in before if before[card] != after[card]} == changed


def test_a_card_keeps_the_stamp_that_the_first_release_printed_on_it(tmp_path):
    paths = game_in(tmp_path / "a"), levelled(tmp_path / "b", 1)
    imprints = [design.imprint for path in paths for design in select(etchdsl.load(path)).wanted]
    assert imprints == ["imp · v9fab5c", "ogre · v6faad3", "elf · v64c93b", "u1 · va89697"]


def test_changed_since_another_file_prints_what_is_new_and_names_what_goes(tmp_path, small):
    old = game_in(tmp_path / "old")
    units = UNITS.replace("quantity: 7", "quantity: 9").replace("power: 47", "power: 5").replace("id: elf", "id: fay")
    new = game_in(tmp_path / "new", units)
    pages = printed(tmp_path, new, "--changed-since", old)
    assert Counter(ids(pages)) == {"imp": 2, "ogre": 3, "fay": 1}
    ogre, elf = (side_of(small, card).stamp()[1] for card in ("ogre", "elf"))
    assert squeezed(f"Take out 3 × Ogre (ogre · v{ogre}), 1 × Elf (elf · v{elf}).") in pages[-1].text()


def test_changed_since_a_git_revision(tmp_path):
    path = game_in(tmp_path)
    for words in (
        "init -q",
        "add .",
        "-c user.name=A -c user.email=a@example.com -c commit.gpgsign=false commit -qm A",
    ):
        subprocess.run(["git", "-C", tmp_path, *words.split()], check=True)
    same = etch("print", path, "--to", tmp_path / "a.pdf", "--changed-since", "HEAD")
    assert (same.exit_code, "nothing was written" in same.output, (tmp_path / "a.pdf").exists()) == (0, True, False)
    game_in(tmp_path, UNITS.replace("good: gold", "good: wood"))
    assert ids(printed(tmp_path, path, "--changed-since", "HEAD")) == ["elf"]
    assert etch("print", path, "--to", tmp_path / "a.pdf", "--changed-since", "v9").exit_code == 2


# The command


def test_it_never_overwrites_unasked(tmp_path):
    path, file = game_in(tmp_path), tmp_path / "mine.pdf"
    file.write_text("mine")
    assert etch("print", path, "--to", file).exit_code == 2
    assert etch("print", path, "--to", path, "--force").exit_code == 2
    assert (file.read_text(), path.read_text()) == ("mine", RULES)
    assert etch("print", path, "--to", file, "--force").exit_code == 0
    with pdfplumber.open(file) as pdf:
        assert pdf.metadata["Title"] == "Small"


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--only", "orge"], "Did you mean `ogre`?"),
        (["--only", "ghost"], "nor copies of such a card"),
        (["--size", "huge"], "such as 59x92"),
        (["--size", "5x5"], "30 mm or more"),
        (["--size", "300x300"], "does not fit on the paper"),
        (["--size", "150x200", "--fold"], "side by side"),
        (["--font", __file__], "cannot be used as a font"),
        (["--bleed", "nan"], "give millimetres"),
        (["--bleed", "3", "--fold"], "without --bleed"),
        (["--format", "png"], "must name a folder"),
    ],
)
def test_wrong_usage_is_explained(tmp_path, flags, message):
    result = etch("print", game_in(tmp_path), "--to", tmp_path / "a.pdf", *flags)
    assert result.exit_code == 2 and message in result.stderr


def test_too_many_cards_are_refused(tmp_path):
    units = "".join(f"- {{id: u{n}, quantity: 1000}}\n" for n in range(limits.PRINTED // 1000 + 1))
    result = etch("print", game_in(tmp_path, units), "--to", tmp_path / "a.pdf")
    assert result.exit_code == 2 and "--only" in result.stderr


def test_the_font_has_a_symbol_for_every_member_of_a_large_kind(tmp_path):
    colors = [
        "red",
        "blue",
        "yellow",
        "green",
        "orange",
        "purple",
        "brown",
        "pink",
        "gray",
        "black",
        "white",
        "teal",
        "navy",
    ]
    rules = RULES.replace("red, dark_green", ", ".join(colors)).replace("gold, wood, stone", ", ".join("abcdefghijklm"))
    units = "".join(f"- {{id: u{n}, color: {color}}}\n" for n, color in enumerate(colors))
    units += "".join(f"- {{id: v{good}, good: {good}}}\n" for good in "abcdefghijklm")
    assert "26 cards" in etch("print", game_in(tmp_path, units, rules), "--to", tmp_path / "a.pdf").output
