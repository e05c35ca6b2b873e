"""Tables as offices lay them out, and what their words mean."""

import io
import zipfile

import pytest

from admissions.models import Department
from admissions.reports.exports import export_quotas
from admissions.reports.spreadsheets import to_csv
from tests.support.office import found, load, send, stored
from tests.support.workbooks import WORKBOOKS, Sheet, as_xlsx, saved, sheet

LISTS = """應試號碼,姓名,校系代碼,學校,學系
10000001,王大明,009012,晴川大學,會計學系
10000001,王大明,015022,松濤大學,經濟學系
10000002,李小華,009012,晴川大學,會計學系
10000003,陳美玲,009012,晴川大學,會計學系"""
DECISIONS = "應試號碼,學系,錄取別,名次\n10000001,會計學系,正取,1\n10000002,會計學系,備取,1\n10000003,會計學系,備取,2"
DECIDED = ["accepted,1,", ",,", "waitlisted,1,", "waitlisted,2,"]


@pytest.fixture(autouse=True)
def lists():
    load({"113.csv": LISTS}, institution="晴川大學")


def results():
    return stored(columns="decision position pool")


def quotas():
    return to_csv(export_quotas(2024)).splitlines()[1:]


@pytest.mark.parametrize("save", WORKBOOKS.values())
def test_hidden_sheets_are_left_and_hidden_rows_loaded_each_with_a_note(save):
    draft = sheet("應試號碼,學系,錄取別\n10000001,會計學系,未錄取", "草稿", hidden=True)
    upload = load({"113": save([sheet(DECISIONS, hidden_rows=(2,)), draft])})
    assert found(upload) == {"hidden_row": [3], "ignored_sheet": [None]}
    assert results() == DECIDED


def test_an_empty_cell_that_is_not_merged_is_not_filled():
    load({"113": as_xlsx([sheet("應試號碼,學系,錄取別\n10000002,會計學系,備取\n10000003,會計學系,")])})
    assert stored(columns="applicant decision")[2:] == ["10000002,waitlisted", "10000003,"]


def test_strict_xlsx():
    names = {
        "http://schemas.openxmlformats.org/spreadsheetml/2006/main": "http://purl.oclc.org/ooxml/spreadsheetml/main",
        "http://schemas.openxmlformats.org/officeDocument/2006/relationships": "http://purl.oclc.org/ooxml/officeDocument/relationships",
    }

    def write(buffer):
        with zipfile.ZipFile(io.BytesIO(as_xlsx([sheet(DECISIONS)]))) as usual, zipfile.ZipFile(buffer, "w") as strict:
            for name in usual.namelist():
                part = usual.read(name).decode()
                for old, new in names.items():
                    part = part.replace(old, new)
                strict.writestr(name, part)

    load({"113.xlsx": saved(write)})
    assert results() == DECIDED


def test_a_formula_without_its_result_is_not_nowhere():
    rows = [["應試號碼", "分發校系"], ["10000001", "松濤大學經濟學系"], ["10000002", "=VLOOKUP(A3,X:Y,2,0)"]]
    assert found(send({"113": as_xlsx([Sheet(rows)])})) == {"unsaved_formula": [3]}


def test_a_lookups_zero_is_an_empty_cell():
    load({"113": as_xlsx([Sheet([["應試號碼", "姓名", "學系", "錄取別", "名次"], [10000002, 0, "會計學系", 0, 0]])])})
    assert stored(columns="name decision position")[2] == "李小華,,"


@pytest.mark.parametrize(
    ("content", "named"),
    [
        ("<html><table><tr><td>應試號碼</td></tr></table></html>", "HTML"),
        ('<?xml version="1.0"?><Workbook/>', "XML"),
        ('[{"applicant": "10000001"}]', "JSON"),
        ("%PDF-1.7", "PDF"),
    ],
)
def test_other_formats_are_named_for_what_they_are(content, named):
    [message] = send({"113.xls": content}).preview.messages
    assert message.code == "other_format"
    assert named in message.examples[0].value


def test_a_user_defined_big5_character_costs_only_itself():
    rows = "應試號碼,姓名,學系,錄取別\n10000001,王@明,會計學系,正取\n10000004,林@,會計學系,備1"
    load({"113.csv": rows.encode("cp950").replace(b"@", b"\xfa\x40")})
    names = stored(columns="name")
    assert (names[0], names[-1][0], len(names[-1])) == ("王大明", "林", 2)


@pytest.mark.parametrize("name", ["王○明", "王Ｏ明", "王*明", "王?明", "-", "—"])
def test_a_masked_name_never_replaces_a_full_one(name):
    load({"113.csv": f"應試號碼,姓名,學系,錄取別\n10000001,{name},會計學系,正取"})
    assert stored(columns="name decision")[0] == "王大明,accepted"


def test_a_cell_of_several_numbers_is_several_applicants():
    load({"113.csv": "學系,錄取別,應試號碼\n會計學系,備取,10000002、10000003"})
    assert results()[2:] == ["waitlisted,,"] * 2
    assert found(send({"113.csv": "學系,錄取別,應試號碼\n會計學系,備1,10000002 10000003"})) == {"shared_row": [2]}


def test_a_code_holds_within_its_year():
    rows = "應試號碼,校系代碼,錄取別\n10000001,{},正取"
    load({"113.csv": rows.format(9012)})
    assert results()[0] == "accepted,,"
    assert found(send({"113.csv": rows.format("009022")}))["unknown_code"] == [2]
    assert found(send({"114.csv": rows.format("009012")}))["unknown_code"] == [2]
    assert found(send({"113.csv": "應試號碼,校系代碼,學系\n10000001,015022,會計學系"}))["other_code"] == [2]


def test_one_status_beside_a_list_is_ours_alone():
    load({"113.csv": "應試號碼,錄取狀態,所有志願\n10000001,正取,松濤大學經濟學系、晴川大學會計學系"})
    assert results()[:2] == ["accepted,,", ",,"]


def test_a_score_sheet_has_columns_for_each_pool():
    header = "校系代碼,學測應試號碼,甄選總成績,招生名額錄取狀態,招生名額名次,原住民錄取狀態,原住民名次"
    load({"113.csv": f"{header}\n009012,10000002,80.5,備取,1,正取,1\n009012,10000003,50,未錄取,,,"})
    assert results()[2:] == ["waitlisted,1,", "accepted,1,原住民", "rejected,,"]


def test_a_wait_list_that_starts_late_keeps_its_positions():
    load({"113.csv": "應試號碼,學系,錄取別,名次\n10000001,會計學系,正取,1\n10000003,會計學系,備取,7"})
    assert results()[3] == "waitlisted,7,"


@pytest.mark.parametrize("cells", ["正取,備3,", "備2,5,", "未錄取,備1,", "未錄取,,是"])
def test_a_row_that_contradicts_itself_is_a_conflict(cells):
    upload = send({"113.csv": f"應試號碼,學系,錄取別,正備取名次,是否就讀\n10000002,會計學系,{cells}"})
    assert upload.preview.blocked
    assert list(found(upload).values()) == [[2]]


@pytest.mark.parametrize(("written", "reached"), [("備3", 3), ("正取", 0), ("無", 0), ("", "")])
def test_the_last_position_reached(written, reached):
    load({"113.csv": f"學系,招生名額,備取人數,最低遞補名次\n會計學系,2,5,{written}"})
    assert quotas() == [f"會計學系,,2,5,{reached}"]


def test_quotas_add_up_by_instrument_but_not_by_pool_or_by_repetition():
    load({"113.csv": "學系,名額類別,主修,招生名額\n會計學系,招生,鋼琴,3\n會計學系,招生,聲樂,3\n會計學系,離島,,1"})
    assert quotas() == ["會計學系,,6,,", "會計學系,離島,1,,"]
    assert "different_values" in found(send({"113.csv": "學系,招生名額\n會計學系,3\n會計學系,4"}))


def test_the_ministrys_older_codes_load_with_an_inferred_field():
    load({"old.csv": "學校代碼,學校名稱,科系代碼,科系名稱,等級別\n1901,晴川大學,340201,會計學系,B 學士"})
    assert Department.objects.get(name="會計學系").subdomain == "041"


@pytest.mark.parametrize(
    ("rows", "code"),
    [
        ("應試號碼,學校,學系,錄取別\n10000001,松濤大學,經濟系,正取", "respelled_choice"),
        ("應試號碼,分發校系\n10000001,松濤大學經系", "placed_off_list"),
        ("應試號碼,學系,錄取別\n1000OO01,會計學系,正取", "masked_number"),
    ],
)
def test_a_near_miss_is_not_a_further_choice_or_person(rows, code):
    assert list(found(send({"113.csv": rows}))) == [code]


def test_a_rival_can_be_respelled_by_replacing_the_lists():
    load({"113.csv": "應試號碼,學校,學系\n10000001,晴川大學,會計學系\n10000001,松濤大學,經濟系"}, remove="lists")
    assert stored(columns="department")[:2] == ["會計學系", "經濟系"]


def test_spread_words_exponents_and_totals_under_the_department():
    header = "學系,應試號碼,錄取別,總成績"
    upload = load({"113.csv": f"{header}\n會計學系,10000001,正 取,8.825E+01\n會計學系 共1名,,,\nTotal,10000001,,88.25"})
    assert found(upload) == {"ignored_row": [3, 4]}
    assert stored(columns="decision total")[0] == "accepted,88.25"


@pytest.mark.parametrize("name", ["備取一覽表", "113備取生名單(公告)"])
def test_a_sheets_name_gives_its_result(name):
    load({"113": as_xlsx([sheet("學系,應試號碼\n會計學系,10000002", name)])})
    assert results()[2] == "waitlisted,,"


@pytest.mark.parametrize("save", WORKBOOKS.values())
def test_a_quota_that_is_merged_over_its_parts_counts_once(save):
    rows = "學系,主修,招生名額\n會計學系,鋼琴,7\n,聲樂,\n,弦樂,2"
    load({"113": save([sheet(rows, merges=[(1, 0, 3, 0), (1, 2, 2, 2)])])})
    assert quotas() == ["會計學系,,9,,"]
