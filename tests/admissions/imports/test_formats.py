"""However a file was saved, it gives the same data as a clean one, or says what is wrong and where."""

import gzip
import zipfile

import openpyxl
import pytest
import xlwt
from hypothesis import given, settings
from hypothesis import strategies as st
from odf import opendocument, table, text

from admissions.imports import limits
from admissions.imports.read.files import read_sheets
from admissions.imports.read.text import decode
from admissions.models import Applicant, Choice, Department, UploadFile
from tests.support.office import found, load, send, stored
from tests.support.workbooks import saved

ROWS = [
    ["准考證號", "姓名", "學校名稱", "學系名稱", "甄試結果", "是否就讀"],
    ["00120001", "NA", "晴川大學", "會計學系", "正1", "是"],
    ["00120001", "NA", "松濤大學", "經濟學系, 甲組", "備12", "否"],
    ["00120002", "許功蓋", "晴川大學", "會計學系", "未錄取", ""],
]
EXPECTED = [
    "00120001,NA,晴川大學,會計學系,accepted,1,1",
    '00120001,NA,松濤大學,"經濟學系, 甲組",waitlisted,12,0',
    "00120002,許功蓋,晴川大學,會計學系,rejected,,",
]
MESSY = [
    ["113學年度 名單"],
    [],
    ROWS[0],
    ROWS[1],
    ["", ""],
    ROWS[0],
    ROWS[1],
    *ROWS[2:],
    ["合計", "3"],
    ["製表人：某某"],
]


def joined(rows=ROWS, separator=",", end="\n"):
    return "".join(separator.join(f'"{cell}"' if separator in cell else cell for cell in row) + end for row in rows)


def xlsx(rows=ROWS, last_row=None):
    book = openpyxl.Workbook()
    book.active.append(["Notes about this file"])
    sheet = book.create_sheet("名單")
    for row in rows:
        sheet.append([int(cell) if cell.isdigit() else cell for cell in row])
    for cell in sheet["A"]:
        cell.number_format = "00000000"
    if last_row:
        sheet.cell(last_row, 16384).number_format = "0.00"
    return saved(book.save)


def xls():
    book = xlwt.Workbook()
    sheet, style = book.add_sheet("名單"), xlwt.easyxf(num_format_str="00000000")
    for i, row in enumerate(ROWS):
        for j, cell in enumerate(row):
            sheet.write(i, j, int(cell) if cell.isdigit() else cell, style)
    return saved(book.save)


def ods():
    book, sheet = opendocument.OpenDocumentSpreadsheet(), table.Table(name="名單")
    for row in ROWS:
        sheet.addElement(line := table.TableRow())
        for cell in row:
            line.addElement(
                box := table.TableCell(**{"valuetype": "float", "value": int(cell)} if cell.isdigit() else {})
            )
            box.addElement(text.P(text=cell))
        line.addElement(table.TableCell(numbercolumnsrepeated=16000))
    sheet.addElement(rest := table.TableRow(numberrowsrepeated=1048000))
    rest.addElement(table.TableCell(numbercolumnsrepeated=16384))
    book.spreadsheet.addElement(sheet)
    return saved(book.write)


FORMS = {
    "clean": joined,
    "mark": lambda: joined(end="\r\n").encode("utf-8-sig"),
    "cp950": lambda: joined().encode("cp950"),
    "unicode text": lambda: joined(separator="\t", end="\r\n").encode("utf-16"),
    "semicolons": lambda: "sep=;\r" + joined(separator=";", end="\r"),
    "gzip": lambda: gzip.compress(joined().encode()),
    "reversed columns": lambda: joined([row[::-1] for row in ROWS]),
    "full width": lambda: joined().replace("00120001", "００１２０００１\u3000").replace("備12", "備取１２"),
    "messy": lambda: joined(MESSY),
    "xlsx": xlsx,
    "messy xlsx": lambda: xlsx(MESSY),
    "formatted to the last row": lambda: xlsx(last_row=1048576),
    "xls": xls,
    "ods": ods,
}


@pytest.mark.parametrize("form", FORMS)
def test_the_same_data_however_it_was_saved(form):
    load({"名單113": FORMS[form]()}, institution="晴川大學")
    assert stored(columns="applicant name institution department decision position enrolled") == EXPECTED
    assert not UploadFile.objects.exists()


@given(
    st.lists(
        st.text("許功蓋王小明臺北學系éÑü○ ab1", min_size=1, max_size=6).map(str.strip).filter(bool),
        min_size=1,
        max_size=4,
    ),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp950"]),
)
@settings(max_examples=400)
def test_text_comes_back_in_whichever_encoding_it_was_saved(names, encoding):
    names = [name.encode(encoding, "replace").decode(encoding) for name in names]
    [sheet] = [
        list(s.rows)
        for s in read_sheets("\n".join(["applicant,name", *(f"1,{n}" for n in names)]).encode(encoding), len)
    ]
    assert [row.cells[1] for row in sheet] == ["name", *names]


@pytest.mark.parametrize(
    ("written", "encodings"),
    [
        ("a", ["utf-8", "utf-8-sig", "utf-16", "cp950"]),
        ("王", ["utf-8", "utf-8-sig", "utf-16", "cp950"]),
        ("【甲】,王○明", ["utf-8", "utf-8-sig", "utf-16", "cp950"]),
        ("1,Muñoz", ["utf-8", "utf-8-sig", "utf-16"]),  # its UTF-8 is valid CP950 too
    ],
)
def test_the_shortest_files_are_decoded(written, encodings):
    assert {decode(written.encode(encoding)) for encoding in encodings} == {written}


def changed(row, column, value):
    rows = [list(cells) for cells in ROWS]
    rows[row - 1][column] = value
    return joined(rows)


@pytest.mark.parametrize(
    ("content", "code", "rows"),
    [
        (changed(4, 0, "1.2E+16"), "rounded_number", [4]),
        (xlsx([*ROWS, ["12345678901234567", *ROWS[3][1:]]]), "rounded_number", [5]),
        (changed(4, 0, ""), "no_number", [4]),
        (changed(4, 0, "120001"), "lost_zeros", [2, 3, 4]),
        (changed(3, 1, "Somebody else"), "different_people", [2, 3]),
        (changed(3, 2, ""), "no_department", [3]),
        (changed(3, 5, "是"), "enrolled_twice", [2, 3]),
        (changed(4, 5, "是"), "enrolled_unoffered", [4]),
        (changed(4, 5, "也許"), "bad_flag", [4]),
        (joined([*ROWS, [*ROWS[3][:4], "備2", ""]]), "different_results", [4, 5]),
        (joined([*ROWS, [*ROWS[3], "stray"]]), "extra_cells", [5]),
        (changed(4, 1, '"open'), "quotes", [4]),
        (changed(1, 0, "編碼"), "missing_column", [None]),
        (changed(1, 1, "應試號碼"), "repeated_column", [None]),
        (changed(1, 2, "大專院校"), "not_our_department", [2, 3, 4]),
        (joined(ROWS[:1]), "empty", [None]),
        (b"", "empty", [None]),
        (b"\xff\xff\x80\x80\xff", "encoding", [None]),
        (xlsx()[:-200], "unreadable", [None]),
        (xls()[:600], "unreadable", [None]),
        (gzip.compress(joined().encode())[:-9], "unreadable", [None]),
    ],
    ids=lambda value: value if isinstance(value, str) and value.isidentifier() else "",
)
def test_what_cannot_be_recovered_is_named_and_changes_nothing(content, code, rows):
    upload = send({"113": content}, institution="晴川大學")
    assert found(upload)[code] == rows
    assert upload.preview.blocked
    assert not Applicant.objects.exists()
    assert not Department.objects.exists()


def test_skipping_conflicts_leaves_out_the_whole_applicant():
    load({"113.csv": changed(3, 4, "也許")}, institution="晴川大學", skip_conflicts=True)
    assert stored(columns="applicant") == ["00120002"]


@pytest.mark.parametrize(
    ("limit", "value", "content", "code"),
    [
        ("UNPACKED_BYTES", 1000, gzip.compress(b" " * 5000), "too_large"),
        ("UNPACKED_BYTES", 1000, xlsx(), "too_large"),
        ("ROWS", 2, joined(), "too_many_rows"),
        ("COLUMNS", 5, joined(), "too_many_columns"),
        ("MB", 30, joined(), "too_many_columns"),
        ("CHOICES", 1, joined(), "too_many_choices"),
    ],
    ids=lambda value: value if isinstance(value, str) and value.isidentifier() else "",
)
def test_limits(monkeypatch, limit, value, content, code):
    monkeypatch.setattr(limits, limit, value)
    assert code in found(send({"113": content}, institution="晴川大學", skip_conflicts=True))
    assert not Choice.objects.exists()


def test_a_zip_that_is_no_workbook_is_refused():
    def write(buffer):
        with zipfile.ZipFile(buffer, "w") as archive:
            archive.writestr("a.csv", joined())

    assert "zip_archive" in found(send({"113.zip": saved(write)}))
