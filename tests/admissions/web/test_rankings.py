import io

import openpyxl
import pytest

from admissions.models import Applicant, Choice
from tests.support.office import person, read_csv
from tests.support.pages import table_rows


@pytest.fixture
def page(university, visit):
    client = visit(university.member)
    return lambda path="", year=2025: client.get(f"/departments/{university.mine.id}/{year}/{path}")


def test_a_member_lands_on_their_department_likeliest_first(university, visit):
    response = visit(university.member).get("/", follow=True)
    assert response.request["PATH_INFO"] == f"/departments/{university.mine.id}/2026/"
    chances = [row.probability for row in table_rows(response)]
    assert chances == sorted(chances, reverse=True)
    assert "no measure of merit" in response.text


def test_a_member_without_a_department_is_told_what_to_do(university, visit):
    assert "Ask an admin" in visit(person("member", name="new")).get("/").text


def test_search_filter_and_sort(page, university):
    rows = lambda query: table_rows(page(query))  # noqa: E731
    number = rows("")[7].number
    assert [row.number for row in rows(f"?q={number}")] == [number]
    assert {(row.level, row.decision) for row in rows("?level=5&decision=accepted")} == {(5, "accepted")}
    assert [(row.decision, row.position) for row in rows("?sort=decision")[:2]] == [
        ("accepted", 1),
        ("accepted", 2),
    ]
    numbers = [row.number for row in rows("?sort=-applicant")]
    assert numbers == sorted(numbers, reverse=True)
    assert rows("?q=%25") == []
    present = Choice.objects.filter(year=2025, department=university.mine, pool="", attended=True)
    assert [row.rank for row in rows("?print=1")] == list(range(1, present.count() + 1))


def test_downloads_follow_the_filter_and_keep_text_as_text(page):
    row = table_rows(page("?level=5"))[0]
    Applicant.objects.filter(id=row.applicant_id).update(name="=1+1", number="007")
    csv = page("ranking.csv?level=5").content
    assert csv.startswith(b"\xef\xbb\xbf")
    assert set(read_csv(csv.decode("utf-8-sig"))["Matching level"]) == {5}
    assert b",'=1+1," in csv
    sheet = openpyxl.load_workbook(io.BytesIO(page("ranking.xlsx?q=%3D1").content)).active
    assert [(sheet[cell].value, sheet[cell].data_type) for cell in ("B2", "H2")] == [("007", "s"), ("=1+1", "s")]


def test_an_applicants_page_has_their_whole_list(page):
    applicant = Applicant.objects.get(id=table_rows(page())[-1].applicant_id)
    text = page(f"applicants/{applicant.id}/").text
    assert all(choice.department.institution.name in text for choice in applicant.choices.all())


def test_a_year_without_a_run_says_what_comes_next(page):
    assert "started and published" in page(year=2024).text


@pytest.mark.parametrize("query", ["?level=x", "?run=99999999999999999999", "?q=%00", "?page=-3&sort=?&method=x"])
def test_odd_queries_never_crash(page, query):
    assert page(query).status_code in (200, 400, 404)
