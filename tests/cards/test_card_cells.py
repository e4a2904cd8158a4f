"""A workbook's formulas and number formats, and the quotes of TSV files."""

import io
import zipfile

import pytest
import xlsxwriter
from cards.card_kit import read, sound

from etchdsl.cards.number_formats import show_number

NO_RESULT = "this cell's formula has no result"
ODS = """<office:document-content xmlns:office="urn:oasis:names:tc:opendocument:xmlns:office:1.0"
 xmlns:table="urn:oasis:names:tc:opendocument:xmlns:table:1.0"
 xmlns:text="urn:oasis:names:tc:opendocument:xmlns:text:1.0"><office:body><office:spreadsheet>
<table:table table:name="Units"><table:table-row>{}</table:table-row><table:table-row>{}</table:table-row>
</table:table></office:spreadsheet></office:body></office:document-content>"""


def xlsx(fill, calculation="auto"):
    """One card, Imp, whose figure `x` goes in B2."""
    data = io.BytesIO()
    with xlsxwriter.Workbook(data, {"in_memory": True}) as book:
        book.set_calc_mode(calculation)
        sheet = book.add_worksheet()
        sheet.write_row("A1", ["name", "x"])
        sheet.write("A2", "Imp")
        fill(sheet, lambda code: book.add_format({"num_format": code}))
    return {"cards.xlsx": data.getvalue()}


def formatted(value, code):
    return xlsx(lambda sheet, style: sheet.write("B2", value, style(code)))


def ods(attributes, content=""):
    name, x, imp = (
        f'<table:table-cell office:value-type="string"><text:p>{word}</text:p></table:table-cell>'
        for word in ("name", "x", "Imp")
    )
    cell = f"<table:table-cell {attributes}>{content}</table:table-cell>"
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr("content.xml", ODS.format(name + x, imp + cell))
    return {"cards.ods": data.getvalue()}


def figure(files, spec):
    return sound(files, spec)["imp"].faces[None]["x"]


def faults(files, spec):
    return [fault.message for fault in read(files, spec)[1].in_order()]


@pytest.mark.parametrize("spec", ["x:number?", "x:text?", "x:flag"])
def test_a_formula_that_was_never_calculated_is_a_fault(spec):
    formula = 'table:formula="of:=2+3"'
    for files in [
        xlsx(lambda sheet, _: sheet.write_formula("B2", "=2+3")),
        xlsx(lambda sheet, _: sheet.write_formula("B2", "=2+3"), "manual"),
        xlsx(lambda sheet, _: sheet.write_formula("B2", "=2+3", None, "")),
        xlsx(lambda sheet, _: sheet.write_formula("B1", '="x"')),
        ods(formula),
        ods(f'{formula} office:value-type="float"'),
        ods(f'{formula} office:value-type="float"', "<text:p/>"),
        ods(f'{formula} office:value-type="float" office:value="0"'),
    ]:
        assert faults(files, spec) == [NO_RESULT]


def test_every_cell_of_an_uncalculated_array_is_a_fault():
    def fill(sheet, _):
        sheet.write("A3", "Orc")
        sheet.write_array_formula("B2:B3", "{=ROW(A2:A3)}")

    assert faults(xlsx(fill), "x") == [NO_RESULT] * 2


def test_a_calculated_formula_gives_its_result_even_if_that_is_zero_or_empty():
    assert figure(xlsx(lambda sheet, _: sheet.write_formula("B2", "=2+3", None, 5)), "x") == 5
    saved = io.BytesIO()  # a spreadsheet program drops the request to calculate
    with (
        zipfile.ZipFile(io.BytesIO(xlsx(lambda sheet, _: sheet.write("B2", "=2-2"))["cards.xlsx"])) as before,
        zipfile.ZipFile(saved, "w") as after,
    ):
        for name in before.namelist():
            after.writestr(name, before.read(name).replace(b' fullCalcOnLoad="1"', b""))
    assert figure({"cards.xlsx": saved.getvalue()}, "x") == 0
    zero = 'table:formula="of:=2-2" office:value-type="float" office:value="0"'
    assert figure(ods(zero, "<text:p>0</text:p>"), "x") == 0
    assert figure(ods('table:formula="of:=T(1)"', "<text:p/>"), "x:text?") is None


@pytest.mark.parametrize(
    ("number", "code", "shown"),
    [
        (0.25, "0%", "25%"),
        (0.125, "0%", "13%"),
        (0.07, "0.0%", "7.0%"),
        (25, '0"%"', "25%"),
        (1500, '"$"#,##0.00', "$1,500.00"),
        (-1500, '"$"#,##0', "-$1,500"),
        (2.675, "0.00", "2.68"),
        (7, "000", "007"),
        (1234, "000", "1234"),
        (1042, "00-000", "01-042"),
        (2, "+0;-0", "+2"),
        (-1, "+0;-0", "-1"),
        (0, '+0;-0;"none"', "none"),
        (-3, "0;[Red](0)", "(3)"),
        (0.5, "#.##", ".5"),
        (1.5, ".00", "1.50"),
        (12_500, '0.0,"k"', "12.5k"),
        (3, "#,##0\\ [$€-407]", "3 €"),
        (3, 'General" HP"', "3 HP"),
        (3, "@", "3"),
        (4, '_("$"* #,##0.00_);_("$"* \\(#,##0.00\\);_("$"* "-"??_);_(@_)', "$4.00"),
        (0, '_("$"* #,##0.00_);_("$"* \\(#,##0.00\\);_("$"* "-"??_);_(@_)', "$-"),
        (0.5, "# ?/?", None),
        (1200, "0.0E+00", None),
        (5, '[>3]"many";0', None),
    ],
)
def test_number_formats(number, code, shown):
    assert show_number(number, code) == shown


def test_text_reads_as_an_xlsx_sheet_shows_it_and_a_number_as_it_is():
    price = formatted(1500, '"$"#,##0.00')
    assert [figure(price, spec) for spec in ("x:text", "x:text*", "x")] == ["$1,500.00", ["$1,500.00"], 1500]
    assert figure(formatted(0.25, 9), "x:text") == "25%"
    assert figure(formatted("Elf", '"Dark "@'), "x:text") == "Dark Elf"
    assert figure(formatted(25, '0"%"'), "x") == 25
    assert list(sound(xlsx(lambda sheet, style: sheet.write("A2", 7, style("000"))), "x:flag")) == ["007"]


def test_a_format_that_is_not_handled_is_a_fault_only_in_text():
    assert faults(formatted(2, "# ?/?"), "x:text") == ["Etch cannot tell how this cell's format shows it"]
    assert figure(formatted(2, "# ?/?"), "x") == 2


def test_text_reads_as_an_ods_sheet_shows_it_and_a_number_as_it_is():
    comment = "<office:annotation><text:p>too dear?</text:p></office:annotation>"
    price = ods('office:value-type="currency" office:value="1500"', f"{comment}<text:p>1.500<text:s/>€</text:p>")
    assert (figure(price, "x:text"), figure(price, "x")) == ("1.500 €", 1500)
    assert figure(ods("", "<text:p>4</text:p>"), "x:number?") == 4


def test_a_percentage_is_no_whole_number():
    for files in formatted(1, "0%"), ods('office:value-type="percentage" office:value="1"', "<text:p>100%</text:p>"):
        assert faults(files, "x") == ["`x` must be a whole number, not `100%`"]
        assert figure(files, "x:text") == "100%"


def texts(rows):
    cards, report = read({"cards.tsv": f"name\ttext\n{rows}"}, "text:text")
    return [card.faces[None]["text"] for card in cards.by_type["Unit"]], [one.severity for one in report.diagnostics]


@pytest.mark.parametrize(
    "cells",
    [
        ['"Stop," he said.', "Plain"],
        ['"Run away', 'and hide"'],
        ['"Run away', "Plain", 'a 6"'],
        ['"Never closed', "Plain"],
        ['"Words of wisdom."', '"One, two."'],
        ['Say "boo"', '"One, two."'],
    ],
)
def test_the_quotes_of_a_plain_tsv_are_text(cells):
    assert texts("".join(f"c{n}\t{cell}\n" for n, cell in enumerate(cells))) == (cells, [])


def test_a_tsv_that_wraps_its_cells_loses_the_wrapping():
    assert texts('a\t"Say ""boo"""\nb\t"One, two"') == (['Say "boo"', "One, two"], [])
    assert texts('a\t"One\ntwo"\nb\t"Three"') == (["One\ntwo", "Three"], [])
    assert figure({"cards.tsv": '"name"\t"x"\n"Imp"\t"3"'}, "x") == 3


def test_tsv_quotes_that_may_mean_either_do_not_pass_in_silence():
    assert texts('a\t"One, two"') == (["One, two"], ["warning"])
    assert texts('a\t"Run\nb\taway"\nc\t"Say ""boo"""') == ([], ["error"])
    assert texts('a\t"Run\nb\nc\taway"') == ([], ["error"])


def test_a_tick_that_libreoffice_keeps_as_a_number_is_no_number():
    tick = ods('table:formula="of:=TRUE()" office:value-type="float" office:value="1"', "<text:p>TRUE</text:p>")
    assert figure(tick, "x:flag") is True
    assert faults(tick, "x:number") == ["`x` must be a whole number, not `TRUE`"]


def test_a_hidden_tab_is_read_if_it_is_named_after_the_type():
    data = io.BytesIO()
    with xlsxwriter.Workbook(data, {"in_memory": True}) as book:
        for tab, x in ("To print", 1), ("Units", 2):
            sheet = book.add_worksheet(tab)
            sheet.write_row("A1", ["name", "x"])
            sheet.write_row("A2", ["Imp", x])
        sheet.hide()
    assert figure({"cards.xlsx": data.getvalue()}, "x") == 2


def test_a_block_of_merged_cells_counts_in_each_of_its_rows():
    def fill(sheet, style):
        sheet.write("A3", "Orc")
        sheet.merge_range("B2:C3", 7, style("General"))

    assert sound(xlsx(fill), "x:number?")["orc"].faces[None] == {"x": 7}
