"""A department's sheet, through the importer, to an order of merit."""

import pytest

from admissions.accounts.merit_first import count_scores
from admissions.imports.undo import undo
from admissions.models import Answer, Choice, HeaderAlias, Plan, Site
from admissions.runs.scope import Scope
from admissions.seats.planner import Planner
from tests.support.meeting import decisions
from tests.support.office import found, load, stored
from tests.support.pages import words_of
from tests.support.workbooks import Sheet, as_xlsx

TOTALS = {101: 70, 102: "缺考", 103: 90, 104: 80, 105: 80, 106: 60.5, 107: 70, 108: "缺考", 109: 50, 110: 40}
SHEET = "學測應試號碼\t甄選總成績\n" + "\n".join(f"{number}\t{total}" for number, total in TOTALS.items())
YES = {"answers": {"Pasted rows": "new"}}


def newest(committee):
    return committee.get(f"plans/{Plan.current().latest('id').id}/")


def test_a_sheet_in_the_order_of_exam_numbers_is_ordered_by_its_totals_and_ties_are_not_split(law):
    assert "by_totals" in found(law.chair.load(SHEET))
    answer = law.chair.attempt(cutoff=60)
    assert decisions(answer) == ["103 a1", "104 a2", "105 a2", "101 w1", "107 w1", "106 w3", "109 r", "110 r"]
    assert [row["tied"] for row in answer["rows"][:4]] == [False, True, True, False]
    assert (answer["basis"], answer["tied"], answer["cutoff"]) == ("scores", 1, 60)
    assert [(each["applicant"], each["reason"]) for each in answer["left_out"]] == [
        ("102", "absent"),
        ("108", "absent"),
    ]
    assert (law.chair.attempt(waitlisted=1)["waitlisted"], law.chair.attempt(cutoff=85)["accepted"]) == (2, 1)


def test_tie_breaks_count_in_the_order_named_and_only_where_all_of_the_tied_have_them(law):
    rows = ["101,70,9,1", "107,70,,5", "103,90,1,1", "104,80,7,2", "105,80,7,3", "106,60,1,1", "109,50,1,1"]
    law.chair.load("\n".join(["考號,總成績,書審,面試", *rows]), headers={"書審": "tiebreak1", "面試": "tiebreak2"})
    answer = law.chair.attempt(cutoff=70)
    assert decisions(answer)[:5] == ["103 a1", "105 a2", "104 w1", "101 w2", "107 w2"]
    assert answer["rows"][1]["tie_breaks"] == "書審 7; 面試 3"
    assert law.chair.attempt(waitlisted=0)["waitlisted"] == 1  # a cut-off cannot fall between equal totals
    assert not HeaderAlias.objects.exists()


def test_the_offices_own_file_gives_the_same_order_and_its_tie_breaks_are_not_remembered(law):
    rows = "".join(f"{number},法律學系,{total},{number}\n" for number, total in TOTALS.items())
    upload = load({"2026.csv": "考號,學系,總成績,口試\n" + rows}, headers={"口試": "tiebreak1"})
    assert decisions(law.chair.attempt(cutoff=70))[:5] == ["103 a1", "105 a2", "104 w1", "107 w2", "101 w3"]
    assert not HeaderAlias.objects.exists()
    undo(2026, upload.id, "")
    assert set(Choice.objects.values_list("total", "tie_breaks")) == {(None, "")}


@pytest.mark.parametrize("header", ["總名次", "總排名", "Rank", "名次"])
def test_ranks_are_used_without_scores_and_an_absence_counts_in_any_column(law, header):
    law.chair.load(f"考號,{header},備註,數A級分\n101,4,,\n102,1,缺考,\n103,2,,缺考\n104,3,,\n105,4,,")
    answer = newest(law.chair)
    assert (answer["plan"]["basis"], decisions(answer)) == ("ranks", ["103 a1", "104 a2", "101 w1", "105 w1"])
    assert "follows the ranks" in words_of(law.chair.page())


@pytest.mark.parametrize("header", ["名次", "錄取別"])
def test_the_accepted_come_before_the_wait_listed_and_no_decision_is_stored(law, header):
    law.chair.load(f"考號,{header}\n101,備取1\n102,正取2\n103,備取2\n104,正取1")
    assert decisions(newest(law.chair)) == ["104 a1", "102 a2", "101 w1", "103 w2"]
    assert set(Choice.objects.values_list("decision", "position")) == {("", None)}


@pytest.mark.parametrize(
    "rows",
    [
        "103\n101\n102",
        "\r\n１０３ 王小三\r\n\r\n101 王小一\r\n102.0 x",
        "1\t103\n2\t101\n3\t102",
        "考號\n103\n101\n102",
    ],
)
def test_a_plain_order_is_taken_only_once_somebody_says_that_it_is_one(law, rows):
    asked = law.chair.preview(rows)
    assert (asked.preview.blocked, [each.code for each in asked.preview.questions]) == (True, ["plain_order"])
    law.chair.load(rows, **YES)
    assert decisions(newest(law.chair)) == ["103 a1", "101 a2", "102 w1"]
    assert "plain one" in words_of(law.chair.page())
    assert not Answer.objects.exists()


@pytest.mark.parametrize(
    ("rows", "code", "row_numbers"),
    [
        ("考號,成績\n" + "\n".join(f"{number},{number % 7}" for number in TOTALS), "nothing_to_order_by", [None]),
        ("考號,名次\n101,1\n102,2\n103,3\n104,1\n105,2\n106,3", "ranks_restart", [None]),
        ("103\n101\n103", "ordered_twice", [1, 3]),
        ("考號,總分\n101,80\n201,70\n999,60", "not_an_applicant", [3, 4]),
        ("考號,總分\n101,80\n0102,70", "lost_zeros", [3]),
        ("考號,總分,名額類別\n101,80,低收入戶", "unknown_pool", [2]),
        ("考號,學系,總分\n101,會計學系,80", "other_sheet", [None]),
        ("考號,總分,同分參酌1\n101,80,優", "bad_score", [2]),
    ],
)
def test_what_may_be_wrong_is_named_and_changes_nothing(law, rows, code, row_numbers):
    upload = law.chair.preview(rows, **YES)
    assert (upload.preview.blocked, found(upload)[code]) == (True, row_numbers)
    assert law.chair.send("post", f"scores/{upload.id}/confirm/").status_code == 409
    assert not Plan.objects.exists()


def test_a_sheet_changes_only_its_own_departments_scores(law):
    columns = "applicant name department decision enrolled total"
    before = stored(2026, columns)
    header = ["學年度", "考號", "姓名", "學校", "學系", "總成績", "錄取別", "是否就讀"]
    rows = [[115, 101, "改名", "北山高中", name, 77, "正取1", 1] for name in ("法律學系", "會計學系")]
    book = [
        Sheet([header, *rows, [114, 102, "", "", "法律學系", 66, "", ""]], "成績"),
        Sheet([["學系", "招生名額"], ["法律學系", 9]], "名額"),
    ]
    upload = law.chair.load(as_xlsx(book))
    assert set(stored(2026, columns)) - set(before) == {"101,王小一,法律學系,,,77.0"}
    assert (found(upload)["other_department"], Scope.of(law.chair.user, law.department.id, 2026).quota.quota) == (
        [3, 4],
        2,
    )


def test_a_second_sheet_corrects_the_first_or_replaces_it(law):
    law.chair.load(SHEET)
    assert found(law.chair.preview("考號,總分\n102,99"))["absent_scored"] == [2]
    assert "earlier_scores" in found(law.chair.load("考號,總分,到考\n102,99,是"))
    assert decisions(law.chair.attempt())[:2] == ["102 a1", "103 a2"]
    law.chair.load(SHEET.replace("103\t90\n", ""), replace_scores=True)
    assert {each["applicant"]: each["reason"] for each in law.chair.attempt()["left_out"]}["103"] == "unplaced"


def test_each_pool_has_its_own_list_and_the_withdrawn_and_a_total_of_zero_take_no_seat(law):
    rows = [
        "101,95,原住民,",
        "102,90,一般,放棄",
        "103,85,,",
        "104,60,一般,",
        "104,60,外加,",
        "105,70,,",
        "106,0,,",
        "107,50,,",
        "108,40,,",
    ]
    law.chair.load("\n".join(["考號,總成績,名額類別,狀態", *rows]))
    answer = law.chair.attempt(cutoff=55, extra=[{"pool": "原住民", "cutoff": 60}])
    assert decisions(answer) == ["103 a1", "105 a2", "104 w1", "107 r", "108 r"]
    assert [(each["pool"], decisions(each)) for each in answer["extra"]] == [("原住民", ["101 a1", "104 w1"])]
    assert law.chair.send("post", "plans/try/", {"extra": [{"pool": "離島"}]}).status_code == 400
    in_frames = Planner(Scope.of(law.chair.user, law.department.id, 2026)).intakes[0].score_count
    assert in_frames == count_scores(Choice.objects.all())[law.department.id, 2026] == (6, 9)


def test_merit_first_lifts_with_the_scores_and_comes_back_without_them(law):
    def is_withheld():
        return Scope.of(law.chair.user, law.department.id, 2026).withheld

    Site.objects.update(merit_first=True)
    law.office.load("考號,總分\n101,80\n102,70")
    assert (is_withheld(), "a total score: 2 of 10" in words_of(law.chair.page())) == (True, True)
    law.office.load(SHEET)
    law.chair.save()
    assert not is_withheld()
    assert law.chair.send("post", "scores/remove/").status_code == 403
    law.office.send("post", "scores/remove/")
    assert (is_withheld(), newest(law.chair)["rows"], law.chair.page().status_code) == (True, [], 200)

    everybody = "\n".join(map(str, reversed(TOTALS)))
    law.office.load(everybody, **YES)
    assert is_withheld()
    law.chair.load(everybody, **YES)
    assert not is_withheld()
