"""Typed results in the database, and what is remembered."""

import pytest
from msgspec import ValidationError

from admissions.core import formats
from admissions.models import Memo, Outcome, Site, Upload
from admissions.models.previews import UploadOptions
from admissions.runs import outcomes
from admissions.storage import bulk, memos
from modeling.results import Curve, Destination, Explanation, Reason


def test_a_result_is_stored_with_its_format_and_read_back_as_it_was():
    options = UploadOptions(year=2026, headers={"format": "name"})
    Upload.objects.create(options=options)
    upload = Upload.objects.get()
    assert (upload.options, upload.preview) == (options, None)
    assert '"format": 1' in bulk.read(Upload.objects.all(), "options")["options"][0]


def test_what_was_stored_without_a_version_is_the_first_format():
    stored = '{"reasons": [["rival", -0.1, 7]], "elsewhere": [[7, 0.4], [null, 0.2]], "curve": [-1, 0.5, 0]}'
    assert formats.from_stored_json(stored, Explanation) == Explanation(
        (Reason("rival", -0.1, 7),), (Destination(7, 0.4), Destination(None, 0.2)), Curve(-1, 0.5, 0)
    )


@pytest.mark.parametrize(
    ("stored", "error"), [('{"format": 2}', formats.UnknownFormat), ('{"year": "soon"}', ValidationError)]
)
def test_data_of_another_format_or_shape_is_never_taken_for_ours(stored, error):
    with pytest.raises(error):
        formats.from_stored_json(stored, UploadOptions)


def test_a_remembered_report_outlives_neither_its_data_nor_its_code(monkeypatch):
    Site.advance()
    answers = iter(range(10))

    def ask(revision):
        return memos.remembered("count", revision, lambda: next(answers), int)

    assert [ask(1), ask(1), ask(2)] == [0, 0, 1]
    monkeypatch.setattr(memos, "code_digest", lambda: "upgraded")
    memos.forget_those_of_other_code()
    assert not Memo.objects.exists()
    assert [ask(2), ask(2)] == [2, 2]


def test_how_a_run_fared_is_worked_out_again_by_new_code(university, monkeypatch):
    before = outcomes.evaluate_against_outcomes(university.past)
    monkeypatch.setattr(outcomes, "code_digest", lambda: "upgraded")
    assert outcomes.evaluate_against_outcomes(university.past) == before != {}
    assert Outcome.objects.get(run=university.past).report.code == "upgraded"
