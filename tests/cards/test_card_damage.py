"""Seeded damage to card files. DAMAGE_ROUNDS=100 makes a long run of it."""

import io
import os
import random
import re
import zipfile
from pathlib import Path

import pytest
from cards.card_kit import CARDS, SHIPPED, UNIT, read, schema_of
from shipped_games import shipped_game

from etchdsl import shipped
from etchdsl.cards.export import export_files
from etchdsl.cards.reading import read_cards
from etchdsl.diagnostics import Report
from etchdsl.sources import Bundle, Sources

ROUNDS = int(os.environ.get("DAMAGE_ROUNDS", "1"))
JUNK = [*"\t\n:;,#&*!|>'\"[]{}-?%@`\\ =.\0\xa0\u2028²٣", "<<: ", "&a ", "*a", "---\n", "- ", "9" * 30, "none", ": "]


def damage(text, rng):
    for _ in range(rng.randint(1, 3)):
        pieces = text.splitlines(keepends=True) if rng.random() < 0.3 else re.findall(r"\w+|\W", text)
        if not pieces:
            break
        a, b = rng.randrange(len(pieces)), rng.randrange(len(pieces))
        pieces[a] = rng.choice(["", pieces[b], pieces[a] * 2, misspell(pieces[a], rng), rng.choice(JUNK)])
        if rng.random() < 0.3:
            pieces[a], pieces[b] = pieces[b], pieces[a] + rng.choice(["", *JUNK])
        text = "".join(pieces)
    return text


def misspell(word, rng):
    at = rng.randrange(max(1, len(word) - 1))
    head, two, tail = word[:at], word[at : at + 2], word[at + 2 :]
    return head + rng.choice([two[::-1], two[1:], two[:1] + two, "q" + two[1:]]) + tail


def first_cards(file):
    lines = (CARDS / file).read_text(encoding="utf-8").splitlines(keepends=True)
    return "".join(lines[: [at for at, line in enumerate(lines) if line.startswith("- ")][2]])


def survives(files, spec, **declared):
    cards, report = read(files, spec, **declared)
    assert all(fault.place.line > 0 and fault.render() for fault in report.diagnostics), files
    if not report.failed:
        fields = len(spec.split())
        assert all(len(face) == fields for card in cards.by_type["Unit"] for face in card.faces.values()), files


@pytest.mark.parametrize("file", SHIPPED)
def test_damaged_text_gives_faults_or_whole_cards(file):
    rng, spec, text = random.Random(file), SHIPPED[file], first_cards(file)
    sheet = export_files(schema_of(spec), read(text, spec)[0], "csv")[0]["unit.csv"].decode()
    for _ in range(30 * ROUNDS):
        survives(damage(text, rng), spec)
        survives({"cards.csv": damage(sheet, rng)}, spec)
        survives({"cards.yaml": text, "patch.csv": damage(sheet, rng)}, spec)


@pytest.mark.parametrize("game", shipped.games())
def test_damage_to_each_shipped_games_files_is_reported_with_a_hint(game):
    rng, schema = random.Random(game), shipped_game(game).schema
    names = [source.file for type in schema.card_types.values() for source in type.sources]
    files = {name: Path(name).read_bytes() for name in names}
    for name in names * 3 * ROUNDS:
        damaged, report = damage(files[name].decode(), rng), Report()
        read_cards(schema, Sources.from_bundle(Bundle("", "", files | {name: damaged.encode()})), report)
        assert all(fault.hint for fault in report.diagnostics[:1]), damaged


def test_damaged_yaml_of_every_form():
    rng = random.Random(1)
    text = (
        '- &a\n  id: a\n  hp: 1\n  text: "a\\tb"\n  abilities: [burning: 2, "ward(red, 1)"]\n  tags: a; b\n'
        "  strike: {kind: move, value: 1}\n- {<<: *a, id: b, name: 3:2, becomes: a, sayings: 1 a b, armor: [[red, 1]]}"
    )
    for _ in range(100 * ROUNDS):
        survives(damage(text, rng), UNIT)


@pytest.mark.parametrize("name", ["libreoffice.xlsx", "libreoffice.ods"])
def test_damaged_workbooks(name):
    rng, whole = random.Random(name), (Path(__file__).with_name("samples") / name).read_bytes()
    with zipfile.ZipFile(io.BytesIO(whole)) as archive:
        parts = {part: archive.read(part) for part in archive.namelist()}
    targets = [part for part in parts if re.search(r"content\.|sheet2|sharedStrings|workbook", part)]
    for _ in range(10 * ROUNDS):
        target, data = rng.choice(targets), io.BytesIO()
        xml = parts[target].decode()
        value = rng.choice(list(re.finditer(r'(?<==")[^"]{0,12}(?=")|(?<=>)[^<]+', xml)))
        other = rng.choice(["", "0", "-1", "99999999999", "1e999", "e", "s", "ZZZ9", "A1:A99999999", "date"])
        changed = xml[: value.start()] + other + xml[value.end() :] if rng.random() < 0.8 else damage(xml, rng)
        with zipfile.ZipFile(data, "w") as archive:
            for part, content in (parts | {target: changed}).items():
                archive.writestr(part, content)
        survives({name: data.getvalue()}, UNIT, tab="Units")
        at = rng.randrange(len(whole))
        survives({name: whole[:at] + rng.randbytes(2) + whole[at + 2 :]}, UNIT, tab="Units")


def test_a_misspelt_word_gets_its_line_and_the_right_suggestion():
    rng, tried, right = random.Random(2), 0, 0
    for file, spec in SHIPPED.items():
        text = first_cards(file)
        plain = re.sub(r"#.*|\b(id|name): [^,\n]*", lambda match: " " * len(match[0]), text)
        for word in rng.choices(list(re.finditer(r"[a-z_]{2,}", plain)), k=30):
            if (wrong := misspell(word[0], rng)) == word[0]:
                continue
            faults = read(text[: word.start()] + wrong + text[word.end() :], spec)[1].diagnostics
            line = text.count("\n", 0, word.start()) + 1
            tried += 1
            right += [(fault.place.line, fault.replacement) for fault in faults] == [(line, word[0])]
    assert right >= 0.95 * tried > 100
