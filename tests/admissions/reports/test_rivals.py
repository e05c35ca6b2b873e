from admissions.catalogue import review
from admissions.models import Department, Job, Memo
from admissions.operations.idle import refresh_reports_when_idle
from admissions.reports.rivals import rivals_report
from tests.support.office import load, person, work
from tests.support.pages import figures, words_of

ROWS = """year,applicant,institution,department,decision,enrolled
2023,1,Us,Law,accepted,0
2023,1,<b>Rival,Law,accepted,1
2024,1,Us,Law,accepted,1
2024,1,<b>Rival,Law,accepted,0
2024,1,<b>Rival,Art,rejected,0
2024,2,Us,Law,accepted,1
2024,2,<b>Rival,Law,accepted,0
2024,3,Us,Law,accepted,0
2024,3,Us,Art,accepted,1
2024,4,Us,Law,rejected,0
2024,4,<b>Rival,Law,accepted,1
2024,5,Us,Law,accepted,0
"""


def counted(report):
    return [(rival.name, rival.shared, rival.won, rival.lost) for rival in report.rivals]


def test_rivals_counted_on_paper(visit):
    load({"c.csv": ROWS}, institution="Us")
    law = Department.objects.get(institution__ours=True, name="Law")
    report = rivals_report(2024, law.id)
    assert counted(report) == [("<b>Rival Law", 3, 2, 1), ("Us Art", 1, 0, 1), ("<b>Rival Art", 1, 0, 0)]
    assert report.unplaced == 1
    two_of_three = report.rivals[0]
    assert two_of_three.low < 0.3 < 0.9 < two_of_three.high
    assert counted(rivals_report(2024)) == [("<b>Rival", 3, 2, 1)]
    assert counted(rivals_report(2023)) == [("<b>Rival", 1, 0, 1)]

    page = visit(person("member", law)).get(f"/departments/{law.id}/2024/rivals/")
    assert "<b>Rival" not in page.text
    assert figures(page)[0].data[-1].text[0] == "&lt;b&gt;Rival Law"


def test_an_idle_worker_prepares_the_reports_once_for_each_change():
    load({"c.csv": ROWS}, institution="Us")
    for _ in range(2):
        refresh_reports_when_idle()
        work()
    assert (
        Job.objects.filter(kind="digest", state="done").count(),
        Memo.objects.filter(key__startswith="rivals", part="university").count(),
    ) == (1, 2)
    load({"c.csv": ROWS + "2024,5,Other,Law,accepted,1"})
    assert ("Other", 1, 0, 1) in counted(rivals_report(2024))


def test_a_year_without_the_rivals_decisions_has_no_win_rates_but_says_where_people_went(visit):
    load({"c.csv": ROWS.replace("Rival,Law,accepted", "Rival,Law,").replace("Art,rejected", "Art,")}, institution="Us")
    report = rivals_report(2024)
    assert [(rival.win_rate, rival.went_there) for rival in report.rivals] == [(None, 1)]
    office = visit(person("office"))
    assert "Chose us" not in office.get("/years/2024/rivals/").text
    assert "Upload the rivals' decisions" in words_of(office.get("/years/2024/"))


def test_a_renamed_rival_is_one_rival():
    load({"c.csv": ROWS.replace("2023,1,<b>Rival,Law", "2023,1,<b>Rival,Laws")}, institution="Us")
    review.link(Department.objects.get(name="Laws"), Department.objects.get(name="Law", institution__ours=False), "")
    law = Department.objects.get(institution__ours=True, name="Law")
    assert counted(rivals_report(2024, law.id))[0] == ("<b>Rival Law", 3, 2, 1)
