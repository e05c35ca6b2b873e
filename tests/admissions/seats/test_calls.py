import pytest
from django.core.management import call_command

from admissions.models import Applicant, AuditEntry, CallNote, Choice, Department, Score, Site
from admissions.operations import backups, erasure
from admissions.reports.exports import export_calls
from admissions.seats.outlook import outlook_of
from modeling import synthetic
from modeling.results import Curve, Destination, Explanation
from tests.support.calls import note, sheet_of
from tests.support.markets import SMALL
from tests.support.office import exported, load, person, read_csv, train
from tests.support.pages import table_rows, words_of

SEASON = synthetic.simulate(SMALL).since(2026)


@pytest.fixture
def may(university):
    load({"may.csv": SEASON.unplaced().choices})
    return university


def test_each_person_is_listed_once_and_never_for_a_contest_between_two_of_ours(may, capsys):
    call_command("export", "calls", year=2026)
    calls = read_csv(capsys.readouterr().out)
    assert list(calls)[:4] == ["department", "applicant", "probability", "rival"]
    assert (len(calls) > 50, calls["applicant"].is_unique) == (True, True)
    assert calls["probability"].between(0.25, 0.75).all()
    assert calls["rival"].str.contains("大學").any()
    assert not calls["rival"].str.startswith(synthetic.OURS, na=False).any()
    listed = SEASON.choices.query("institution == @synthetic.OURS and decision in ['accepted', 'waitlisted']")
    assert set(zip(calls["department"], calls["applicant"], strict=True)) <= set(
        zip(listed["department"], listed["applicant"], strict=True)
    )


def test_a_method_that_names_no_rival_leaves_out_those_accepted_by_two_of_ours(may):
    accepted = SEASON.choices.query("institution == @synthetic.OURS and decision == 'accepted' and pool == ''")
    twice = set(accepted["applicant"][accepted["applicant"].duplicated()])
    Score.objects.update(probability=0.5, detail=None)
    Site.advance()
    listed = set(export_calls(may.run)["applicant"])
    applied = SEASON.choices.query("institution == @synthetic.OURS").groupby("applicant")["department"].nunique()
    only_once = set(accepted["applicant"]) & set(applied.index[applied == 1])
    assert (len(twice) > 0, listed & twice, only_once - listed) == (True, set(), set())


def test_the_order_is_by_the_seats_that_the_university_stands_to_gain(may):
    """Everybody is as likely to come. One list is too short to fill, and one person would half the time stay with us anyway."""
    regular = Choice.objects.filter(year=2026, pool="")
    regular.filter(department=may.other, decision="waitlisted").update(decision="rejected", position=None)
    rival = Department.objects.filter(institution__ours=False).first()

    def explanation(*elsewhere):
        return Explanation((), elsewhere, Curve(0, 0, 0))

    Score.objects.update(probability=0.5, detail=explanation(Destination(None, 0.5)))
    only_there = (
        regular.filter(department=may.other, decision="accepted")
        .exclude(
            applicant__choices__department__in=Department.objects.filter(institution__ours=True).exclude(
                id=may.other.id
            )
        )
        .exclude(applicant__choices__department=rival)
    )
    torn, ours_either_way = (choice.applicant for choice in only_there.order_by("applicant__number")[:2])
    Score.objects.filter(applicant=torn).update(
        detail=explanation(Destination(rival.id, 0.3), Destination(may.mine.id, 0.2))
    )
    Score.objects.filter(applicant=ours_either_way).update(detail=explanation(Destination(may.mine.id, 0.5)))
    Site.advance()

    calls = export_calls(may.run)
    risks = {row.department_name: row.risk for row in outlook_of(may.run) if not row.pool}
    assert calls["department"].iloc[0] == may.other.name == max(risks, key=risks.get)
    assert calls.query("department == @may.other.name and pool == ''")["applicant"].iloc[-1] == torn.number
    assert ours_either_way.number not in set(calls["applicant"])


def test_a_committee_works_its_own_list_and_the_office_sees_progress(may, visit):
    path, client = f"/departments/{may.mine.id}/2026/calls/", visit(may.member)
    client.post(path, {"calls": 3})
    assert client.post(path, {"calls": 0}).context["budget_form"].errors
    first, second, third = sheet_of(client, may.mine)["calls"]
    stamp = client.get(path).context["stamp"]
    assert client.get(path, {"stamp": stamp}, HTTP_HX_REQUEST="true").status_code == 204

    for _double_click in range(2):
        client.post(path, {"no_answer": third["applicant_id"]})
    client.post(path, {"coming": third["applicant_id"]})
    client.post(path, {"elsewhere": first["applicant_id"]})
    client.post(path, {"take_back": CallNote.objects.latest("id").id})
    client.post(path, {"calls": 1})

    colleague = visit(person("member", may.mine, name="colleague"))
    words = words_of(colleague.get(path, {"stamp": stamp}, HTTP_HX_REQUEST="true"))
    assert "1 of 2 phoned" in words
    assert (third["applicant"] in words, second["applicant"] in words) == (True, False)
    notes = sheet_of(colleague, may.mine)["calls"][1]["notes"]
    assert [(each["heard"], each["caller"]) for each in notes] == [
        ("coming", may.member.email),
        ("no_answer", may.member.email),
    ]
    progress = {
        row.department_id: row for row in table_rows(visit(may.office).get("/years/2026/calls/"), "progress_table")
    }
    assert (progress[may.mine.id].planned, progress[may.mine.id].coming, progress[may.other.id].called) == (2, 1, 0)
    assert AuditEntry.objects.filter(action="called", applicant=third["applicant_id"]).count() == 2


def test_nobody_can_note_or_take_back_another_departments_call(may, visit):
    stranger = Applicant.objects.filter(year=2026, choices__department=may.other).exclude(choices__department=may.mine)[
        0
    ]
    assert note(visit(may.outsider), may.other, stranger.id, "coming").status_code == 200
    client = visit(may.member)
    assert note(client, may.mine, stranger.id, "coming").status_code == 404
    client.delete(f"/api/departments/{may.mine.id}/2026/calls/notes/{CallNote.objects.get().id}/")
    assert CallNote.objects.count() == 1


def test_whoever_has_been_phoned_stays_with_that_department(may, visit):
    client = visit(may.office)
    calls = client.get("/api/years/2026/calls/", {"page_size": 5000}).json()["results"]
    listed_here = set(
        Choice.objects.filter(year=2026, department=may.mine).exclude(decision="").values_list("applicant", flat=True)
    )
    shared = next(call for call in calls if call["id"] != may.mine.id and call["applicant_id"] in listed_here)
    note(client, may.mine, shared["applicant_id"], "unsure")
    [row] = export_calls(may.run).query("applicant == @shared['applicant']").itertuples()
    assert (row.department, row.heard) == (may.mine.name, "unsure")


def test_june_shows_how_often_each_answer_came_true_and_no_answer_moves_a_model(may, visit):
    client, before = visit(may.member), exported(train(method="market"))
    truth = SEASON.choices.query("institution == @synthetic.OURS and department == @may.mine.name")
    truth = truth.groupby("applicant")[["offered", "enrolled"]].max()
    calls = sheet_of(client, may.mine)["calls"]
    said = {"coming": calls[:12], "elsewhere": calls[12:]}
    for heard, people in said.items():
        for call in people:
            note(client, may.mine, call["applicant_id"], heard)
    note(client, may.mine, calls[0]["applicant_id"], "no_answer")
    assert exported(train(method="market")).equals(before)

    load({"june.csv": SEASON.choices})
    page = client.get(f"/departments/{may.mine.id}/2026/calls/")
    rows = {row.heard: row for row in table_rows(page, "outcomes_table")}
    for heard, people in said.items():
        facts = truth.loc[[call["applicant"] for call in people]].query("offered == 1")
        kept_word = facts["enrolled"] == (heard == "coming")
        assert (rows[heard].people, rows[heard].offered, rows[heard].came_true) == (
            len(people),
            len(facts),
            pytest.approx(kept_word.mean()),
        )
    assert note(client, may.mine, calls[0]["applicant_id"], "unsure").status_code == 409
    assert len(export_calls(may.run)) == len(calls)


def test_merit_first_keeps_the_list_and_its_notes_back(may, visit):
    client = visit(may.member)
    first = sheet_of(client, may.mine)["calls"][0]
    note(client, may.mine, first["applicant_id"], "elsewhere")
    Site.objects.update(merit_first=True)
    Choice.objects.filter(year=2026, department=may.mine).update(total=None)
    assert sheet_of(client, may.mine)["calls"] == []
    assert first["applicant"] not in client.get(f"/departments/{may.mine.id}/2026/calls/").text
    assert note(client, may.mine, first["applicant_id"], "coming").status_code == 409


def test_backups_keep_the_notes_and_erasing_and_stripping_remove_them(may, visit, tmp_path):
    client = visit(may.member)
    first, second = sheet_of(client, may.mine)["calls"][:2]
    for call in (first, second):
        note(client, may.mine, call["applicant_id"], "coming")
    backups.backup(tmp_path / "backup")
    CallNote.objects.all().delete()
    backups.restore(tmp_path / "backup", replace=True)
    erasure.erase(Applicant.objects.get(id=first["applicant_id"]), "")
    assert [each.applicant_id for each in CallNote.objects.all()] == [second["applicant_id"]]
    assert first["applicant"] not in set(export_calls(may.run)["applicant"])
    load({"june.csv": SEASON.choices})
    erasure.strip_year(2026, "")
    assert not CallNote.objects.exists()
