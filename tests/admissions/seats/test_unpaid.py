from admissions.imports.undo import undo
from admissions.models import Applicant, CallNote
from tests.support.calls import note, sheet_of
from tests.support.office import load, person
from tests.support.pages import table_rows, words_of


def test_april_lists_the_unpaid_without_a_run_and_takes_no_blank_for_a_no(law, visit):
    rows = "101,法律學系,否\n102,法律學系,是\n103,法律學系,否\n104,法律學系,\n201,會計學系,否"
    load({"2026.csv": f"考號,學系,已繳費\n{rows}"})
    client = visit(person("member", law.department, name="caller"))
    unpaid = sheet_of(client, law.department)["unpaid"]
    assert [call["applicant"] for call in unpaid] == ["101", "103"]
    assert note(client, law.department, unpaid[0]["applicant_id"], "coming").json()["unpaid"][0]["notes"]
    load({"2026.csv": "考號,學系,到考\n103,法律學系,是"})
    assert "1 of 1 phoned" in words_of(client.get(f"/departments/{law.department.id}/2026/calls/"))
    page = visit(person("admin", name="head")).get("/years/2026/calls/")
    assert [(call.number, call.heard) for call in table_rows(page, "unpaid_table")] == [("101", "coming"), ("201", "")]


def test_undoing_the_upload_that_brought_somebody_keeps_their_notes(law, visit):
    upload = load({"2026.csv": "考號,姓名,學校,學系\n999,陳小明,晴川大學,法律學系"})
    client = visit(person("office", name="clerk"))
    note(client, law.department, Applicant.objects.get(number="999").id, "coming")
    undo(2026, upload.id, "")
    assert CallNote.objects.get().applicant.number == "999"
    for page in ("/data/", f"/uploads/{upload.id}/"):
        assert "Undone for 2026" in client.get(page).text
