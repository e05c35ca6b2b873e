"""Uploads that meet each other, or what earlier ones stored."""

from admissions.imports import limits
from admissions.imports.preview import build_preview
from admissions.imports.proposal import InputFile, propose
from admissions.models import Choice, Quota
from admissions.models.previews import UploadOptions
from tests.support.office import found, load, send

HEADER = "applicant,institution,department\n"


def test_another_upload_adds_a_department_while_this_one_is_being_read():
    load({"2024.csv": HEADER + "1,Us,Law"}, institution="Us")
    others = [{"2024.csv": HEADER + "2,Us,Art"}]

    def meanwhile(_share):
        while others:
            load(others.pop(), answers={"Art": "new"})

    files = [InputFile("2024.csv", f"{HEADER}1,Us,Music".encode())]
    [year] = build_preview(propose(files, 1, UploadOptions(remove="year", answers={"Music": "new"}), meanwhile)).years
    assert sorted(year.removed) == ["1 Us Law", "2 Us Art"]


def test_the_limit_on_an_applicants_choices_counts_the_stored_ones():
    def choices(names):
        return {"2024.csv": HEADER + "1,Us,Law\n" + "".join(f"1,Rival,D{name}\n" for name in names)}

    load(choices(range(limits.CHOICES - 1)), institution="Us")
    assert found(send(choices(["one more"]))) == {"list_grew_too_long": [2, 3]}
    assert Choice.objects.count() == limits.CHOICES
    load(choices(["one more"]), remove="lists")
    assert Choice.objects.count() == 2


def test_a_wait_list_is_not_stored_for_a_quota_whose_row_was_skipped():
    rows = "institution,department,quota,waitlist\nUs,Law,5,many\nUs,Law,,10\nUs,Art,3,6"
    assert "no_quota" in found(load({"2024.csv": rows}, skip_conflicts=True))
    assert list(Quota.objects.values_list("department__name", flat=True)) == ["Art"]
