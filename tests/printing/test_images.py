"""Pictures on cards, and cards as images: for print shops and virtual tables."""

import csv
import json
import struct
import subprocess
import zlib
from collections import Counter

import pdfplumber
import pytest
from PIL import Image
from printing.printed import ART, MM, edit, etch, ids, printed

from etchdsl import limits

WHITE = (255, 255, 255)


def written(game, folder, *flags, format="png", dpi=50):
    """The rows of cards.csv."""
    result = etch("print", game, "--to", folder, "--format", format, "--dpi", dpi, *flags)
    assert result.exit_code == 0, result.output
    return list(csv.DictReader((folder / "cards.csv").read_text(encoding="utf-8-sig").splitlines()))


def opened(path):
    with Image.open(path) as image:
        return image.copy()


def area_of(image, color):
    """The box around the pixels of just that colour, if there are any."""
    mask = Image.new("1", image.size)
    mask.putdata([pixel == color for pixel in struct.iter_unpack("3B", image.tobytes())])
    return mask.getbbox()


def test_each_side_is_an_image_with_its_pictures(wood, tmp_path):
    rows = written(wood, out := tmp_path / "out", dpi=100)
    assert [list(row.values()) for row in rows] == [
        ["Owl", "Beast", "1", "owl-front.png", "owl-back.png"],
        ["Bear", "Beast", "1", "bear-front.png", "bear-back.png"],
        ["Weather", "Weather", "1", "weather_chart-front.png", "Weather-back.png"],
    ]
    owl = opened(out / "owl-front.png")
    assert (owl.size, owl.mode, round(owl.info["dpi"][0])) == ((248, 346), "RGB", 100)  # 63 × 88 mm
    left, top, right, foot = area_of(owl, ART["owl.png"])
    assert (right - left) / (foot - top) == pytest.approx(2, abs=0.05)
    assert area_of(owl, ART["coin.png"])[1] > foot
    corners = [opened(out / f"{card}-back.png").getpixel((0, 0)) for card in ("owl", "bear")]
    assert corners == [ART["back.png"], ART["cave.jpg"]]


def test_a_back_runs_into_the_bleed_and_a_front_keeps_the_safe_margin(wood, tmp_path):
    flags = "--only", "owl", "--size", "63.5x88.9", "--bleed", "3.175", "--safe", "5.08"
    written(wood, out := tmp_path / "out", *flags, dpi=300)
    front, back = opened(out / "owl-front.png"), opened(out / "owl-back.png")
    assert front.size == back.size == (825, 1125)  # 2¾ × 3¾ inches
    assert back.getpixel((0, 0)) == back.getpixel((824, 1124)) == ART["back.png"]
    inked = front.convert("L").point(lambda grey: grey < 128).getbbox()
    assert inked == pytest.approx((97.5, 97.5, 825 - 97.5, 1125 - 97.5), abs=3)  # ⅛ and ⅕ of an inch


def test_a_pdf_for_a_shop_has_a_side_to_a_page_and_says_where_to_cut(wood, tmp_path):
    pages = printed(tmp_path, wood, "--paper", "card", "--bleed", "3")
    assert (len(pages), ids(pages[::2])) == (6, ["owl", "bear", "weather_chart"])
    with pdfplumber.open(tmp_path / "out.pdf") as pdf:
        for page in pdf.pages:
            assert [side / MM for side in page.mediabox] == pytest.approx([0, 0, 69, 94], abs=0.01)
            assert [side / MM for side in page.trimbox] == pytest.approx([3, 3, 66, 91], abs=0.01)


def test_on_a_sheet_each_edge_of_a_card_with_bleed_has_its_tick(wood, tmp_path):
    page = printed(tmp_path, wood, "--bleed", "3", "--size", "square", "--only", "Beast")[0]
    above = sorted({line["x0"] / MM for line in page.lines if line["bottom"] / MM < page.sides[0].y - 38})
    assert above == pytest.approx([side.x + way for side in page.sides for way in (-35, 35)], abs=0.05)


def test_a_picture_is_turned_as_the_camera_says_and_may_be_clear_or_deep(wood, tmp_path):
    exif = Image.Exif()
    exif[0x0112] = 6  # a quarter turn
    Image.new("CMYK", (40, 20), (0, 255, 255, 0)).save(tmp_path / "art/a.tif", exif=exif)
    Image.new("I;16", (20, 20), 0x4D00).save(tmp_path / "art/back.png")
    Image.new("RGBA", (20, 20), (0, 0, 0, 0)).save(tmp_path / "art/clear.png")
    written(wood, out := tmp_path / "out", "--set", "owl.art=art\\a.tif", "--set", "bear.cover=art/clear.png")
    left, top, right, foot = area_of(opened(out / "owl-front.png"), (255, 0, 0))
    assert (foot - top) / (right - left) == pytest.approx(2, abs=0.15)
    assert [opened(out / f"{card}-back.png").getpixel((0, 0)) for card in ("owl", "bear")] == [(0x4D,) * 3, WHITE]


def claiming(png, side):
    header = b"IHDR" + struct.pack(">II", side, side) + png[24:29]
    return png[:12] + header + struct.pack(">I", zlib.crc32(header)) + png[33:]


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (None, "there is no readable file"),
        (lambda png: png[:50], "owl.png is damaged"),
        (lambda png: b"%!PS-Adobe-3.0 EPSF-3.0\n%%BoundingBox: 0 0 9 9\n", "no picture that Etch can read"),
        (lambda png: png.ljust(limits.FILE_BYTES + 1), "8,000,000 bytes"),
        (lambda png: claiming(png, 10_000), "50,000,000 pixels"),
        (lambda png: claiming(png, 100_000), "50,000,000 pixels"),
    ],
)
def test_a_bad_picture_names_its_card_and_nothing_is_written(wood, tmp_path, spoil, message):
    picture = tmp_path / "art/owl.png"
    if spoil:
        picture.write_bytes(spoil(picture.read_bytes()))
    else:
        picture.unlink()
    result = etch("print", wood, "--to", tmp_path / "out", "--format", "png")
    assert (result.exit_code, (tmp_path / "out").exists()) == (1, False)
    assert "beasts.yaml:2:" in result.stderr and "the card Owl" in result.stderr and message in result.stderr


def test_a_picture_outside_the_project_is_not_read(wood, tmp_path, tmp_path_factory):
    Image.new("RGB", (9, 9)).save(outside := tmp_path_factory.mktemp("other") / "photo.png")
    (tmp_path / "art/link.png").symlink_to(outside)
    changes = "--set", f"owl.art={outside}", "--set", "bear.art=art/link.png"
    result = etch("print", wood, "--to", tmp_path / "a.pdf", *changes)
    assert (result.exit_code, result.stderr.count("leads outside this game's project")) == (1, 2)


def test_images_replace_only_themselves_and_never_a_picture(wood, tmp_path):
    mine = tmp_path / "art/owl-front.png"
    mine.write_bytes(content := (tmp_path / "art/owl.png").read_bytes())
    words = "print", wood, "--to", tmp_path / "art", "--format", "png", "--dpi", 30
    assert etch(*words).exit_code == 2
    assert etch(*words, "--force", "--set", "bear.art=art/owl-front.png", "--only", "owl").exit_code == 2
    assert mine.read_bytes() == content and not mine.with_name("owl-back.png").exists()
    assert [etch(*words, "--force").exit_code, etch(*words).exit_code] == [0, 0]


def test_a_repainted_picture_is_reprinted_and_one_that_is_not_in_git_is_not(wood, tmp_path):
    author = "-c user.name=A -c user.email=a@example.com -c commit.gpgsign=false"
    for words in ("init -q", "add . :!art/cave.jpg", f"{author} commit -qm A"):
        subprocess.run(["git", "-C", tmp_path, *words.split()], check=True)
    Image.new("RGB", (9, 9)).save(tmp_path / "art/owl.png")
    assert ids(printed(tmp_path, wood, "--changed-since", "HEAD")) == ["owl"]


def test_most_cards_share_one_back_and_images_of_an_earlier_print_are_named(wood, tmp_path):
    written(wood, out := tmp_path / "out", dpi=30)
    edit(wood.with_name("beasts.yaml"), "- {id: bear", "- {id: elk, tier: 1}\n- {id: bear")
    result = etch("print", wood, "--to", out, "--format", "png", "--dpi", 30)
    assert "are from an earlier print: owl-back.png." in result.stdout
    backs = [row["back"] for row in csv.DictReader((out / "cards.csv").read_text(encoding="utf-8-sig").splitlines())]
    assert backs[:3] == ["Beast-back.png", "Beast-back.png", "bear-back.png"]


def test_a_saved_object_leads_to_each_copys_front_and_back(wood, tmp_path):
    """It is read as the Knowledge Base says: the hundreds of a card's id give its sheet, and the rest its place."""
    edit(wood, "    tier: number\n", "    tier: number\n    copies from quantity\n")
    colors = {f"Beast {n}": (n, 100, 200) for n in range(72)}
    beasts = ["- {id: owl, tier: 1, quantity: 0}"]
    for n, (name, color) in enumerate(colors.items()):
        Image.new("RGB", (2, 2), color).save(tmp_path / f"art/{n}.png")
        cover = f", cover: art/{n}.png" if n > 68 else ""
        beasts.append(f"- {{name: {name}, tier: 1, quantity: {n % 2 + 1}, art: art/{n}.png{cover}}}")
    wood.with_name("beasts.yaml").write_text("\n".join(beasts))
    rows = written(wood, out := tmp_path / "out", format="tts", dpi=30)
    deck, chart = json.loads((out / "sample.json").read_text())["ObjectStates"]
    cards = deck["ContainedObjects"]
    assert (deck["Name"], chart["Name"], deck["DeckIDs"]) == ("DeckCustom", "Card", [card["CardID"] for card in cards])
    assert Counter(card["Nickname"] for card in cards) == {name: n % 2 + 1 for n, name in enumerate(colors)}
    assert [(each["NumWidth"], each["NumHeight"]) for each in deck["CustomDeck"].values()] == [(10, 7), (2, 2)]
    images = {f"file:///{path}": opened(path) for path in out.glob("*.png")}
    listed = {row["name"]: (f"file:///{out / row['front']}", int(row["place"])) for row in rows}
    for card in cards:
        sheet, place, color = (
            deck["CustomDeck"][str(card["CardID"] // 100)],
            card["CardID"] % 100,
            colors[card["Nickname"]],
        )
        x, y = place % sheet["NumWidth"] * 74, place // sheet["NumWidth"] * 104
        assert images[sheet["FaceURL"]].getpixel((x + 37, y + 50)) == color
        behind = images[sheet["BackURL"]].getpixel((x + 2, y + 2) if sheet["UniqueBack"] else (2, 2))
        assert behind == (color if color[0] > 68 else ART["back.png"])
        assert listed[card["Nickname"]] == (sheet["FaceURL"], place + 1)


def test_a_sheet_keeps_to_4096_pixels_and_hides_a_card_whose_back_would_name_it(tmp_path):
    (tmp_path / "a.yaml").write_text("".join(f"- {{id: u{n}, power: 1}}\n" for n in range(9)))
    card = 'card Unit from "a.yaml":\n    for each level from 1 to 3:\n        power: number\n'
    (tmp_path / "a.rules").write_text(f'game "A" for 1 player\n{card}phase game:\n    win "Done."\n')
    written(tmp_path / "a.rules", tmp_path, "--size", "200x40", format="tts", dpi=110)
    (deck,) = json.loads((tmp_path / "a.json").read_text())["ObjectStates"]
    (sheet,) = deck["CustomDeck"].values()
    fronts = opened(sheet["FaceURL"].removeprefix("file:///"))
    assert fronts.size == (
        4 * 866,
        3 * 173,
    )  # a fifth column would make 4,330
    assert sheet["UniqueBack"] and not sheet["BackIsHidden"]


def test_later_levels_are_not_shuffled_into_a_hidden_deck(tmp_path):
    (tmp_path / "a.yaml").write_text("- {id: spy, power: 1}\n- {id: king, power: 2}")
    card = 'card Unit from "a.yaml":\n    for each level from 1 to 3:\n        power: number\n'
    table = "the table has:\n    deck: pile of Unit\n"
    (tmp_path / "a.rules").write_text(f'game "A" for 1 player\n{card}{table}phase game:\n    win "Done."\n')
    assert len({row["back"] for row in written(tmp_path / "a.rules", tmp_path, format="tts", dpi=30)}) == 2
    decks = json.loads((tmp_path / "a.json").read_text())["ObjectStates"]
    assert [(deck["Nickname"], len(deck["DeckIDs"])) for deck in decks] == [("Unit", 2), ("Unit, later levels", 2)]


@pytest.fixture
def ships(tmp_path):
    """Its card file lies in a folder of its own, with its picture."""
    (tmp_path / "cards").mkdir()
    Image.new("RGB", (9, 9), ART["owl.png"]).save(tmp_path / "cards" / "gull.png")
    (tmp_path / "cards" / "ships.yaml").write_text("- {id: gull, art: gull.png}")
    card = 'card Ship from "cards/ships.yaml":\n    art: picture\n'
    (rules := tmp_path / "a.rules").write_text(f'game "A" for 1 player\n{card}phase game:\n    win "Done."\n')
    return rules


def test_a_switch_to_exported_cards_keeps_their_pictures(ships, tmp_path):
    assert "would not find the picture" in etch("export", ships, "--switch").output
    assert etch("export", ships, "--switch", "--to", tmp_path / "cards").exit_code == 0


@pytest.mark.parametrize(
    ("change", "art"), [("art: new.png", "coin.png"), ("art: gull.png", "coin.png"), ("name: Tern", "owl.png")]
)
def test_a_picture_is_beside_the_file_that_names_it(ships, tmp_path, change, art):
    (tmp_path / "errata").mkdir()
    for name in ("new.png", "gull.png"):
        Image.new("RGB", (9, 9), ART["coin.png"]).save(tmp_path / "errata" / name)
    (tmp_path / "errata" / "ships.yaml").write_text(f"- {{id: gull, {change}}}")
    edit(ships, "phase game", 'change card Ship from "errata/ships.yaml"\nphase game')
    written(ships, out := tmp_path / "out")
    assert area_of(opened(out / "gull-front.png"), ART[art])


def test_a_suit_and_a_group_are_no_playing_card(tmp_path):
    (tmp_path / "a.yaml").write_text("- {id: a, suit: clubs, hit: 1}")
    card = 'kind Suit: clubs, hearts\ngroup Hit:\n    n: number\ncard A from "a.yaml":\n    suit: Suit\n    hit: Hit\n'
    (tmp_path / "a.rules").write_text(f'game "A" for 1 player\n{card}phase game:\n    win "Done."\n')
    assert "HIT1" in printed(tmp_path, tmp_path / "a.rules")[0].text()
