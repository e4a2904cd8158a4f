import csv
import io
import json
import zipfile

import jsonschema
import pytest
from cards.card_kit import CARDS, SHIPPED, UNIT, read, schema_of, sound
from ruamel.yaml import YAML

from etchdsl import load
from etchdsl.cards.export import export_files
from etchdsl.diagnostics import UsageFault

TEXTS = [
    "=1+1",
    "'=1",
    "+2 damage",
    "-",
    "@a",
    "No",
    "010",
    "3:2",
    'a, "b"; c',
    "one\ntwo",
    "a #2",
    "null",
    "é✓",
    "*a*",
]
AWKWARD = json.dumps(
    [
        {"id": f"c{n}", "name": text, "n": n, "hp": n, "text": text, "tags": [text, "b"], "rolls": [-n, 2]}
        | {"sayings": [{"cost": 1, "words": text}], "abilities": "ward dark green 2; slow", "becomes": "c0"}
        | ({"strike": "move 1", "flying": "yes"} if n % 2 else {})
        for n, text in enumerate(TEXTS)
    ]
)
FILES = [(spec, (CARDS / file).read_text(encoding="utf-8")) for file, spec in SHIPPED.items()]


def export(text, spec, format, **declared):
    cards, report = read(text, spec, **declared)
    assert not report.diagnostics
    return export_files(schema_of(spec, "cards.yaml", **declared), cards, format)[0]


@pytest.mark.parametrize("format", ["csv", "xlsx", "yaml"])
def test_exports_read_back_the_same(format):
    for spec, text in FILES:
        assert sound(export(text, spec, format), spec) == sound(text, spec)
    declared = {"copies": "n", "each": 2}
    assert sound(export(AWKWARD, UNIT, format, **declared), **declared) == sound(AWKWARD, **declared)


def test_a_field_and_a_groups_part_with_one_heading_stay_apart():
    spec, text = "hit:Action hit_value", "- {id: a, hit: move 1, hit_value: 2}"
    assert sound(export(text, spec, "csv"), spec) == sound(text, spec)


def test_no_text_becomes_a_formula():
    rows = csv.reader(io.StringIO(export(AWKWARD, UNIT, "csv", copies="n")["unit.csv"].decode("utf-8-sig")))
    assert [cell for row in rows for cell in row if cell.startswith(("=", "+", "-", "@"))] == []
    with zipfile.ZipFile(io.BytesIO(export(AWKWARD, UNIT, "xlsx", copies="n")["cards.xlsx"])) as book:
        assert b"<f>" not in book.read("xl/worksheets/sheet1.xml")


def test_text_that_a_cell_cannot_hold_is_refused():
    with pytest.raises(UsageFault, match="cannot hold the card `a`"):
        export(f"- {{id: a, hp: 1, text: {'x' * 40_000}}}", UNIT, "xlsx")


def validator(text, spec):
    schema = json.loads(export(text, spec, "schema")["unit.schema.json"])
    jsonschema.Draft7Validator.check_schema(schema)
    return jsonschema.Draft7Validator(schema)


def as_an_editor_reads(text):
    return json.loads(json.dumps(YAML(typ="safe").load(text)))


def test_the_json_schema_accepts_the_shipped_cards():
    for spec, text in FILES:
        validator(text, spec).validate(as_an_editor_reads(text))


def test_the_json_schema_tells_sound_cards_from_faulty():
    check = validator("- {id: a, hp: 1}", UNIT)
    for keys in ["color: Dark Green", "abilities: [slow, burning 2]", "strike: {kind: move, value: 1}", "color: "]:
        assert check.is_valid(as_an_editor_reads(f"- {{id: a, hp: 1, {keys}}}")), keys
    for keys in ["", "hp: 100", "hp: x", "hp: 1, hpp: 1", "hp: 1, color: bleu", "hp: 1, abilities: [slwo]"]:
        assert not check.is_valid(as_an_editor_reads(f"- {{id: a, {keys}}}")), keys


@pytest.mark.parametrize("format", ["csv", "xlsx", "yaml"])
def test_copies_that_were_repeated_rows_are_exported(tmp_path, format):
    (tmp_path / "imps.csv").write_text("Name,Power\nImp,1\nImp,1\nOgre,4\nImp,1\n")
    rules = 'game "Imps" for 1 player\ncard Unit from "imps.csv":\n    power: number\nphase game:\n    finish\n'
    (tmp_path / "imps.rules").write_text(rules)
    game = load(tmp_path / "imps.rules")
    files, [done] = export_files(game.schema, game.cards, format)
    (tmp_path / done.file).write_bytes(files[done.file])
    (tmp_path / "imps.rules").write_text(rules.replace("imps.csv", done.file))
    assert [card.copies for card in load(tmp_path / "imps.rules").cards.by_type["Unit"]] == [3, 1]
