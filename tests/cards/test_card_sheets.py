import io
import zipfile
from pathlib import Path

import pytest
import xlsxwriter
from cards.card_kit import read, sound

SAMPLES = Path(__file__).with_name("samples")
CLEAN = "- {name: Imp, hp: 3, color: red, text: 'One, two'}\n- {name: Café Orc, hp: 12, flying: yes}"


@pytest.mark.parametrize(
    "text",
    [
        'name,hp,color,text,flying\nImp,3,red,"One, two",\nCafé Orc,12,,,yes\n',
        "\ufeffsep=;\r\nFlying?;TEXT;HP;Color;Name\r\n;One, two;3,0;Red;Imp\r\nx;;12;;Café Orc\r\n",
        "name\thp\tcolor\ttext\tflying\rImp\t3.0\tred\tOne, two\rCafé Orc\t12\t-\t\tTRUE\r\t\t\t\tFALSE",
        'Units, by name\n\n,name, hp,,color,text,flying,Notes\n,Imp , 3,,red, "One, two",,weak\n,,,,,,,\n,# Large\n'
        ",name,hp,,color,text,flying,Notes\n,Café Orc,12,,,,1,\n,,,,,,,check these\n,Total,15",
    ],
)
def test_sheets_as_people_save_them(text):
    assert sound({"cards.csv": text}) == sound(CLEAN)


def test_a_card_with_an_id_and_a_name_may_be_called_total():
    assert len(sound({"cards.csv": "id,name,hp\nimp,Imp,1\norc,Orc,2\ntotal,Total,3"})) == 3


def test_notes_say_what_was_read_and_skipped():
    text = "Set 1\nname,hp,Qty,Artist\nImp,1,30,\nOrc,2,5,\nElf,2,0,"
    assert read({"cards.csv": text}, "hp flying:flag", copies="qty")[0].notes == [
        "Unit: 35 cards, 2 kinds from cards.csv. "
        "Skipped column `Artist`; field `flying` (no column); row 1; elf (0 copies)."
    ]


@pytest.mark.parametrize("text", ["name,hp\nImp,1", "name,hp,qty\nImp,1,", "name,hp,qty\nImp,1,-1"])
def test_copies_are_never_guessed(text):
    assert read({"cards.csv": text}, copies="qty")[1].failed


@pytest.mark.parametrize(
    "text",
    [
        "strike,armor,abilities\nattack 6,red 1; blue 2,slow",
        "Strike Kind,strike.value,Armor 1,Armor 2,Armor 3,Ability\nattack,6,red 1,blue 2,,slow",
        "StrikeKind,strike_value,armor_2_color,armor_2_value,color_1,value_1,ability 1\nattack,6,blue,2,red,1,slow",
    ],
)
def test_groups_and_lists_in_one_cell_or_many(text):
    header, row = text.split("\n")
    expected = sound("- {id: a, hp: 1, strike: attack 6, armor: [red 1, blue 2], abilities: slow}")
    assert sound({"cards.csv": f"id,hp,{header}\na,1,{row}"}) == expected


@pytest.mark.parametrize(
    "rows", ["a,1,red,1\nb,1,blue,3\nb,2,blue,4\na,2,red,2", "a,Level 1,red,1\n,Level 2,,2\nb,2,blue,4\n,1,,3"]
)
def test_a_row_a_level(rows):
    cards = sound({"cards.csv": f"id,level,color,boost\n{rows}"}, "color:Color @boost", levels=2)
    assert cards["a"].faces == {1: {"color": "red", "boost": 1}, 2: {"color": "red", "boost": 2}}
    assert cards["b"].faces == {1: {"color": "blue", "boost": 3}, 2: {"color": "blue", "boost": 4}}


def test_a_third_level_is_not_the_total_of_the_first_two():
    faces = sound({"cards.csv": "name,level,boost\nAxe,1,1\n,2,2\n,3,3"}, "@boost:number?", levels=3)["axe"].faces
    assert faces[3] == {"boost": 3}


def test_a_blank_cell_in_a_patch_changes_nothing():
    files = {
        "base.yaml": "- {id: a, boost: 1, cost: 1, color: red}",
        "patch.csv": "id,level,boost,cost,color\na,2,5,,\na,,,7,none",
    }
    assert sound(files, "@boost @cost @color:Color?", levels=2)["a"].faces == {
        1: {"boost": 1, "cost": 7, "color": None},
        2: {"boost": 5, "cost": 7, "color": None},
    }


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16", "utf-16-le"])
def test_other_encodings_get_advice(encoding):
    (fault,) = read({"cards.csv": "name,hp\nCafé,1".encode(encoding)})[1].diagnostics
    assert "CSV UTF-8" in fault.hint


@pytest.mark.parametrize("name", ["libreoffice.xlsx", "libreoffice.ods"])
def test_workbooks(name):
    files = {name: (SAMPLES / name).read_bytes()}
    expected = sound("- {name: Imp, hp: 3, color: red, flying: yes, text: 010}\n- {name: Orc, hp: 12, color: red}")
    assert sound(files, tab="units") == sound(files) == expected
    formula, date = read(files, tab="Faulty")[1].in_order()
    assert formula.render().startswith(f'{name}:2:3: error: tab "Faulty", cell C2: this cell\'s formula has no result')
    assert "cell C3: the spreadsheet has turned this cell into a date" in date.render()
    assert read(files, tab="Unist")[1].diagnostics[0].hint == "Did you mean `Units`?"


def workbook(**tabs):
    data = io.BytesIO()
    with xlsxwriter.Workbook(data, {"in_memory": True}) as book:
        for name, cells in tabs.items():
            sheet = book.add_worksheet(name)
            for cell in cells:
                sheet.write(cell, "x")
    return data.getvalue()


def packed(name, content):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr(name, content)
    return data.getvalue()


@pytest.mark.parametrize(
    ("make", "said"),
    [
        (lambda: b"name,hp", "not a workbook"),
        (lambda: workbook(One=["A1"])[:-40], "damaged"),
        (lambda: workbook(One=["A1"], Two=["A1"]), "several tabs"),
        (lambda: workbook(One=["A1", "XFD1048576"]), "at most 1,000,000 cells"),
        (lambda: packed("content.xml", b" " * 65_000_000), "over the limit"),
        (
            lambda: packed(
                "content.xml",
                '<table table:name="a"><table-row table:number-rows-repeated="999999999">'
                '<table-cell office:value="1"/></table-row></table>',
            ),
            "at most 1,000,000 cells",
        ),
    ],
)
def test_workbooks_that_are_refused(make, said):
    (fault,) = read({"cards.xlsx": make()})[1].diagnostics
    assert said in fault.message


def test_a_column_of_blanks_is_one_fault_however_long_the_cells_before_it():
    faults = read({"cards.csv": "name,hp,text\nImp,,a\nOgre,,b\nElf,2,c\nDragon,,d\n"})[1].in_order()
    assert [fault.message for fault in faults] == ["`hp` is blank in 3 cells: B2, B3, B5"]
