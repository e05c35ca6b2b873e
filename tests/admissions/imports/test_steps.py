"""The steps of the season in files: their columns and words, two lists, and a file of our intake."""

import pytest
from django.utils import translation

from admissions.imports.messages import spell_out
from admissions.models import Quota
from admissions.reports.exports import export_choices
from admissions.reports.spreadsheets import to_csv
from tests.support.office import found, load, send, stored

STEPS = "applicant paid attended total decision position enrolled gave_up registered"
ENTRIES = "applicant decision position pool enrolled"


@pytest.fixture(autouse=True)
def lists(db):
    rows = "1,Us,Law\n1,Rival,Law\n2,Us,Law\n3,Us,Law\n3,Us,Art\n4,Us,Law\n"
    load(
        {
            "2024 l.csv": "applicant,institution,department\n" + rows,
            "2024 q.csv": "institution,department,quota\nUs,Law,2",
        }
    )


def law(columns, applicant=""):
    rows = [
        row.removeprefix("Us,Law,")
        for row in stored(columns=f"institution department {columns}")
        if row.startswith("Us,Law")
    ]
    return [row for row in rows if row.startswith(applicant)]


def upload(text, **options):
    return load({"2024.csv": text}, **options)


@pytest.mark.parametrize(
    "text",
    [
        "applicant,department,paid,attended,total\n1,Law,1,1,88.5\n2,Law,0,0,",
        "應試號碼,學系,繳費狀態,是否缺考,甄選總成績\n1,Law,已繳費,否,８８.５０分\n2,Law,未繳費,是,無成績",
        '應試號碼,學系,是否繳費,到考,總成績\n1,Law,免繳,到考,"88,5"\n2,Law,N,,缺考',
        "應試號碼,繳費,到考,總成績\n1,是,是,88.5\n2,否,缺考,",
        "應試號碼,志願1,志願2,繳費,到考,總成績\n1,Us Law,Rival Law,是,是,88.5\n2,Us Law,,否,否,",
    ],
)
def test_the_steps_before_the_decision(text):
    upload(text)
    assert law(STEPS)[:2] == ["1,1,1,88.5,,,,,", "2,0,0,,,,,,"]
    assert stored(columns="institution paid total")[0] == "Rival,,"


@pytest.mark.parametrize("word", ["放棄入學", "放棄報到"])
@pytest.mark.parametrize(
    "layout",
    [
        "applicant,department,decision\n1,Law,{}",
        "applicant,department,是否就讀\n1,Law,{}",
        "applicant,department,是否註冊\n1,Law,{}",
        "applicant,department,gave_up\n1,Law,{}",
        "applicant,志願\n1,Us Law-{}",
        "applicant,分發結果\n1,{}",
        "applicant,狀態\n1,{}",
    ],
)
def test_giving_up_leaves_decision_position_and_placement_alone(layout, word):
    upload("applicant,department,decision,enrolled\n1,Law,備3,1\n2,Law,正1,0")
    upload(layout.format(word))
    assert law(STEPS)[:2] == ["1,,,,waitlisted,3,1,1,", "2,,,,accepted,1,0,,"]


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("applicant,department,decision,attended\n1,Law,正取,0", "absent_listed"),
        ("applicant,department,enrolled,registered\n1,Law,0,1", "registered_unplaced"),
        ("applicant,department,gave_up,registered\n1,Law,1,1", "registered_unplaced"),
        ("applicant,department,decision,gave_up\n1,Law,未錄取,1", "enrolled_unoffered"),
        ("applicant,department,attended,total\n1,Law,1,缺考", "contrary_steps"),
        ("applicant,department,total\n1,Law,-3", "bad_score"),
        ('applicant,department,total\n1,Law,"1,234"', "bad_score"),
        ("applicant,total\n3,70", "stray_step"),
        ("applicant,gave_up\n3,1", "stray_step"),
    ],
)
def test_steps_that_cannot_be_are_named_and_change_nothing(text, code):
    before = law(STEPS)
    assert found(send({"2024.csv": text})) == {code: [2]}
    assert law(STEPS) == before


REGULAR, EXTRA = "2,Law,備取1\n", "2,Law,原住民-正取1\n"


@pytest.mark.parametrize("files", [[REGULAR + EXTRA], [EXTRA + REGULAR], [REGULAR, EXTRA], [EXTRA, REGULAR]])
def test_one_person_on_two_lists_attends_once_and_takes_one_seat(files):
    upload("applicant,department,total\n2,Law,70")
    for rows in files * 2:
        upload("applicant,department,decision\n" + rows)
    upload("applicant,placement,registered\n2,Us Law,1\n1,Rival Law,")
    upload("applicant,department,paid\n2,Law,1")
    assert law(f"{ENTRIES} paid total registered", "2") == [
        "2,waitlisted,1,,0,1,70.0,",
        "2,accepted,1,原住民,1,1,70.0,1",
    ]
    [year] = upload(to_csv(export_choices(2024))).preview.years
    assert (year.choices.added, year.choices.changed, year.choices.removed) == (0, 0, 0)


@pytest.mark.parametrize("later", ["applicant,department,pool\n2,Law,", "applicant,department,decision\n2,Law,正取1"])
def test_somebody_on_an_extra_quotas_list_alone_stays_one_entry(later):
    upload("applicant,department,decision\n" + EXTRA)
    upload(later)
    assert law(ENTRIES, "2") == ["2,accepted,1,原住民,"]


def test_a_wrong_second_entry_is_removed_only_when_asked():
    upload("applicant,department,decision\n" + REGULAR + EXTRA)
    upload("applicant,department\n2,Law", remove="lists")
    assert len(law(ENTRIES, "2")) == 2
    upload("applicant,department,decision\n" + EXTRA, remove="lists")
    assert law(ENTRIES, "2") == ["2,accepted,1,原住民,"]


@pytest.mark.parametrize(
    ("text", "extra"),
    [("department,名額類別,quota\nLaw,招生,5\nLaw,原住民,1", "原住民"), ("學系,招生名額,外加名額\nLaw,5,1", "外加")],
)
def test_a_quota_for_each_pool(text, extra):
    upload(text)
    assert sorted(Quota.objects.values_list("pool", "quota")) == [("", 5), (extra, 1)]


@pytest.mark.parametrize(
    "text", ["applicant,placement\n1,Us Law\n2,Law", "applicant,department,enrolled\n1,Law,1\n2,Law,1"]
)
@pytest.mark.parametrize(("partial", "others"), [(False, "0"), (True, "")])
def test_a_file_in_which_everybody_is_placed_with_us_is_our_intake(text, partial, others):
    assert ("whole_intake" in found(upload(text, partial_intake=partial))) != partial
    assert law("applicant enrolled") == ["1,1", "2,1", f"3,{others}", f"4,{others}"]
    assert "3,Art," in stored(columns="applicant department enrolled")


def test_a_file_with_somebody_placed_elsewhere_says_nothing_of_those_whom_it_leaves_out():
    assert found(upload("applicant,placement\n1,Rival Law\n2,Us Law")) == {}
    assert law("applicant enrolled") == ["1,0", "2,1", "3,", "4,"]


@pytest.mark.parametrize(
    "text",
    [
        "應試號碼,備註\n1,放棄入學",
        "應試號碼,學系,說明\n1,Law,已放棄入學\n2,Law,已電話確認",
        "應試號碼,分發校系,備註\n1,Us Law,放棄入學資格\n2,Us Law,缺考",
    ],
)
def test_a_remark_can_say_who_gave_up(text):
    upload("applicant,department,decision,enrolled\n1,Law,accepted,1\n2,Law,accepted,1")
    assert "gave_up_elsewhere" in found(upload(text))
    assert law("applicant attended enrolled gave_up")[:2] == ["1,,1,1", "2,,1,"]


def test_a_list_of_bare_numbers_is_refused_with_what_to_add():
    assert "numbers_alone" in found(send({"2024.csv": "應試號碼,備註\n1,已電話確認"}))


def test_a_missing_column_is_named_as_the_preview_names_it():
    with translation.override("zh-hant"):
        [message] = spell_out(send({"2024.csv": "應試號碼,甄試結果\n1,正取"}).preview)
        assert "「學系」" in message.examples[0].text
