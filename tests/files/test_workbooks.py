import zipfile

import pytest

from tracker.core.errors import Refusal
from tracker.core.state import State
from tracker.engine.systems import load_system
from tracker.files.importing import import_files

RELATION = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
PESTS = [["Pests"], [], ["Name", "HP", "AC"], ["Rat, giant", 7, 12], ["Bat", "1d4", 9]]


def zipped(path, parts):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in parts.items():
            archive.writestr(name, text)
    return path


def xlsx_cell(place, value):
    if isinstance(value, str):
        return f'<c r="{place}" t="inlineStr"><is><t>{value}</t></is></c>'
    return f'<c r="{place}"><v>{value}</v></c>'


def xlsx(path, sheets, more=""):
    parts = {}
    listed = related = ""
    for n, (name, rows) in enumerate(sheets.items(), 1):
        state = "hidden" if name == "Old" else "visible"
        listed += f'<sheet name="{name}" sheetId="{n}" state="{state}" r:id="r{n}"/>'
        related += f'<Relationship Id="r{n}" Type="{RELATION}/worksheet" '
        related += f'Target="worksheets/{n}.xml"/>'
        body = "".join(
            f'<row r="{y}">'
            + "".join(xlsx_cell(f"{'ABC'[x]}{y}", cell) for x, cell in enumerate(row))
            + "</row>"
            for y, row in enumerate(rows, 1)
        )
        parts[f"xl/worksheets/{n}.xml"] = (
            f"<worksheet><sheetData>{body}{more}</sheetData></worksheet>"
        )
    parts["_rels/.rels"] = (
        f'<Relationships><Relationship Id="r" Type="{RELATION}/officeDocument" '
        'Target="xl/workbook.xml"/></Relationships>'
    )
    parts["xl/workbook.xml"] = (
        f'<workbook xmlns:r="{RELATION}"><sheets>{listed}</sheets></workbook>'
    )
    parts["xl/_rels/workbook.xml.rels"] = f"<Relationships>{related}</Relationships>"
    return zipped(path / "book.xlsx", parts)


def ods_cell(value):
    kind = "string" if isinstance(value, str) else f'float" office:value="{value}'
    text = f"<text:p>{value}</text:p>"
    return f'<table:table-cell office:value-type="{kind}">{text}</table:table-cell>'


def ods(path, sheets):
    tables = "".join(
        f'<table:table table:name="{name}">'
        + "".join(
            f"<table:table-row>{''.join(map(ods_cell, row))}</table:table-row>"
            for row in rows
        )
        + "</table:table>"
        for name, rows in sheets.items()
    )
    parts = {
        "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
        "META-INF/manifest.xml": "<manifest:manifest/>",
        "content.xml": f"<office:document-content>{tables}</office:document-content>",
    }
    return zipped(path / "book.ods", parts)


def read(path):
    return import_files(load_system("plain"), State(), [str(path)])


@pytest.mark.parametrize("saved_as", [xlsx, ods])
def test_every_sheet_with_a_table_is_read(saved_as, tmp_path):
    sheets = {"About": [["Ours"]], "A": PESTS, "B": [["Name", "HP"], ["Ox", 15]]}
    found = read(saved_as(tmp_path, sheets))
    numbers = [(each.fields["name"], each.fields["hp"]) for each in found.combatants]
    assert numbers == [("Rat, giant", 7), ("Bat", "1d4"), ("Ox", 15)]
    assert any('sheet "About", which has no table' in row for row in found.report)


def test_a_hidden_sheet_is_not_read(tmp_path):
    assert len(read(xlsx(tmp_path, {"Old": PESTS, "New": PESTS})).combatants) == 2


def test_a_bad_cell_is_refused_with_its_sheet_and_row(tmp_path):
    with pytest.raises(Refusal, match='sheet "A": line 6: HP'):
        read(xlsx(tmp_path, {"A": [*PESTS, ["Ox", "lots"]]}))


def test_a_damaged_workbook_is_refused(tmp_path):
    path = xlsx(tmp_path, {"A": PESTS})
    path.write_bytes(path.read_bytes()[:-200])
    with pytest.raises(Refusal, match=r"book.xlsx: this workbook is damaged"):
        read(path)


def test_a_workbook_of_billions_of_cells_is_refused(tmp_path):
    far = f'<row r="1048576">{xlsx_cell("XFD1048576", 1)}</row>'
    with pytest.raises(Refusal, match="past the limit of 3,000,000 cells"):
        read(xlsx(tmp_path, {"A": PESTS}, far))


@pytest.mark.parametrize(
    ("data", "cause"),
    [(b"\x89PNG\0\0\xff", "is not text"), (b"x" * (20 * 2**20 + 1), "limit of 20 MB")],
    ids=["a picture", "too long"],
)
def test_other_files_are_refused(data, cause, tmp_path):
    (tmp_path / "file").write_bytes(data)
    with pytest.raises(Refusal, match=cause):
        read(tmp_path / "file")
