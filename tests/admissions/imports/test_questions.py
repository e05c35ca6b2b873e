"""Nothing is new without a word: what the preview shows and asks, and what is remembered of the answers."""

import io

import pytest
from django.core.files.base import ContentFile
from django.core.management import CommandError, call_command

from admissions.models import Answer, Applicant, Department, HeaderAlias, Institution, ProblemRows, Upload
from admissions.operations import erasure
from tests.support.office import found, load, person, send, stored, work
from tests.support.pages import words_of
from tests.support.workbooks import as_xlsx, sheet

HEADER = "應試號碼,學校,學系,錄取別\n"
LISTS = HEADER + "10000001,晴川大學,資訊工程學系,\n10000001,松濤大學,經濟學系,\n10000002,晴川大學,會計學系,"
MISSPELT = {"113.csv": HEADER + "10000001,晴川大學,資迅工程學系,正取"}


@pytest.fixture(autouse=True)
def first():
    return load({"113.csv": LISTS}, institution="晴川大學")


@pytest.fixture
def office(visit):
    return visit(person("office"))


@pytest.fixture
def command(tmp_path, monkeypatch):
    monkeypatch.setattr("admissions.operations.local.drain", lambda *_arguments: work())

    def run(files, *arguments):
        for name, text in files.items():
            (tmp_path / name).write_text(text)
        said = io.StringIO()
        try:
            call_command("load", tmp_path, *arguments, stdout=said, stderr=said)
        except CommandError as error:
            said.write(str(error))
        return said.getvalue()

    return run


def test_a_first_load_and_a_new_year_name_what_is_new_and_ask_nothing(first):
    assert first.preview.new.schools == ("晴川大學", "松濤大學")
    new = load({"114.csv": LISTS + "\n10000003,晴川大學,法律學系,離島正1"}).preview.new
    assert (new.schools, new.pools, new.departments) == ((), ("離島",), ("法律學系",))


@pytest.mark.parametrize(
    ("row", "code", "written", "likely"),
    [
        ("10000001,晴川大學,資迅工程學系,正取", "which_department", "資迅工程學系", ("資訊工程學系",)),
        ("10000001,晴川大學,資工系,正取", "which_department", "資工系", ("資訊工程學系",)),
        ("10000002,晴川大學,會計系,正取", "which_department", "會計系", ("會計學系",)),
        ("10000001,松濤,經濟學系,正取", "which_school", "松濤", ("松濤大學",)),
    ],
)
def test_a_near_name_is_a_question_whose_answer_is_remembered(row, code, written, likely):
    files, before = {"113.csv": HEADER + row}, stored()
    [question] = send(files, skip_conflicts=True).preview.questions
    assert (question.code, question.written, question.likely) == (code, written, likely)
    assert stored() == before
    load(files, answers={written: likely[0]})
    assert "answered" in found(load(files))
    assert stored(columns="decision").count("accepted") == 1
    assert (Department.objects.count(), Institution.objects.count()) == (3, 2)


def test_results_under_high_schools_are_a_question():
    files = {"113.csv": HEADER + "10000001,青山高中,資訊工程學系,正取"}
    assert found(send(files)) == {"whose_results": [2]}
    load(files, headers={"學校": ""})
    assert "10000001,晴川大學,accepted" in stored(columns="applicant institution decision")
    load({"114.csv": LISTS.replace("錄取別", "甄試結果")})  # the header keeps its meaning in other sheets
    assert "松濤大學" in stored(2025, "institution")


def test_a_header_marked_unused_spoils_no_ministry_table():
    load({"113.csv": "應試號碼,科系代碼,學系\n10000002,7,會計學系"}, headers={"科系代碼": ""})
    load({"ministry.csv": "學校代碼,學校名稱,科系代碼,科系名稱\n1901,晴川大學,03111001,會計學系"})
    assert Department.objects.get(name="會計學系").subdomain == "031"


def test_a_stated_year_comes_before_a_name_and_two_names_are_a_question():
    files = {"113.xlsx": as_xlsx([sheet(LISTS, "101")])}
    [question] = send(files).preview.questions
    assert (question.code, question.likely) == ("which_year", ("2024", "2012"))
    assert "stated_year" in found(load(files, year=2025))
    assert len(stored(2025)) == 3
    assert found(send({"a.csv": "year," + HEADER + "113,1,晴川大學,會計學系,"}, year=2025))["other_year"] == [None]


def test_the_page_shows_rows_as_understood_and_takes_answers(office):
    upload = send({"113.csv": "應試號碼,學系,錄取別,備考\n10000001,資迅工程學系,上榜,無"}, confirmed=False)
    address = f"/uploads/{upload.id}/"
    assert "資訊工程學系 (likely)" in words_of(office.get(address))
    for wanted in ("資訊工程學系", "accepted"):
        [question] = [
            (index, place)
            for index, asked in enumerate(office.get(address).context["questions"])
            for place, option in enumerate(asked.options, 1)
            if option.meaning == wanted
        ][:1]
        office.post(address, {f"answer-{question[0]}": question[1]})
        work()
    [sample] = Upload.objects.get(id=upload.id).preview.sheets[0].samples
    assert [cell.text for cell in sample.written] == ["10000001", "資迅工程學系", "上榜", "無"]
    assert {"資訊工程學系", "accepted"} <= {value.value for value in sample.understood[0]}
    office.post(address, {"confirm": ""})
    work()
    assert "資訊工程學系,accepted" in stored(columns="department decision")
    assert not Upload.objects.get(id=upload.id).preview.sheets[0].samples


def test_remembered_answers_and_headers_can_be_changed_and_forgotten(office):
    load(
        {"113.csv": MISSPELT["113.csv"].replace("應試號碼", "編碼")},
        answers={"資迅工程學系": "資訊工程學系"},
        headers={"編碼": "applicant"},
    )
    answer, alias = Answer.objects.get(), HeaderAlias.objects.get()
    assert {"資迅工程學系", "編碼"} <= set(words_of(office.get("/remembered/")).split())
    office.post("/remembered/", {"alias": alias.id, "meaning": "name"})
    assert HeaderAlias.objects.get().column == "name"
    for _double_click in range(2):
        assert office.post("/remembered/", {"answer": answer.id, "forget": ""}).status_code == 302
    assert "which_department" in found(send(MISSPELT))


def test_every_problem_row_can_be_downloaded_until_somebody_is_erased(office):
    rows = "".join(f"{20000000 + index},晴川大學,會計學系,=也許\n" for index in range(150))
    upload = load({"113.csv": LISTS + "\n" + rows}, skip_conflicts=True)
    lines = office.get(f"/uploads/{upload.id}/problems.csv").content.decode().splitlines()
    assert sum("=也許" in line for line in lines) == 150
    erasure.erase(Applicant.objects.get(number="10000002"), "")
    assert not ProblemRows.objects.exists()


def test_the_command_says_how_to_answer_and_what_it_passed_over(command):
    said = command(MISSPELT | {"notes.docx": ""})
    assert "--answer '資迅工程學系=資訊工程學系'" in said
    assert "notes.docx" in said
    shown = command({}, "--preview", "--answer", "資迅工程學系=資訊工程學系")
    assert all(word in shown for word in ("錄取別", "資迅工程學系", "accepted"))
    assert not Answer.objects.exists()
    command({}, "--answer", "資迅工程學系=資訊工程學系")
    assert "資訊工程學系,accepted" in stored(columns="department decision")


TWO_MEANINGS = {
    "lists.csv": "考號,學校,學系\n1,晴川大學,會計學系\n2,晴川大學,會計學系",
    "results.csv": "考號,學校,學系,結果\n1,北山高中,會計學系,正取1\n2,南山高中,會計學系,備取1",
}


def test_a_header_is_changed_in_one_sheet_only(visit):
    client = visit(person("office"))
    options = {"year": "114"}
    files = [ContentFile(text.encode(), name) for name, text in TWO_MEANINGS.items()]
    address = client.post("/uploads/", options | {"files": files}).url
    for answer in ({"sheet-1-header": "2", "sheet-1-column": "", "check": ""}, {"confirm": ""}):
        work()
        client.post(address, options | answer)
    work()
    assert stored(2025, "applicant institution decision") == ["1,晴川大學,accepted", "2,晴川大學,waitlisted"]
    assert not HeaderAlias.objects.exists()


def test_a_header_for_a_sheet_that_is_not_there():
    upload = send(TWO_MEANINGS, year=2025, sheet_headers={"result.csv": {"學校": ""}})
    assert "no_such_sheet" in found(upload)
    assert upload.preview.blocked


def test_the_ministrys_row_is_no_signature_line():
    load({"ministry.csv": "學校代碼,學校名稱,科系代碼,科系名稱\n0001,晴川大學,99999001,校長\n承辦人：,,,"})
    assert list(Department.objects.filter(name__regex="校長|承辦").values_list("name", flat=True)) == ["校長"]
