"""Backups within one process, on whichever database the tests run on."""

import json

import pytest
from django.db import OperationalError, connection, transaction
from hypothesis import example, given, settings
from hypothesis import strategies as st

from admissions.models import Department, HeaderAlias, Plan, Upload
from admissions.operations import backups
from tests.support.office import load, send

ANY_TEXT = st.text(st.characters() | st.sampled_from('\r\n\x00\ud800\\",.N'), max_size=8)


def everything():
    return [list(model.objects.order_by("pk").values()) for model in (Plan, Upload, HeaderAlias)]


@settings(max_examples=2)
@given(st.lists(ANY_TEXT, min_size=8, max_size=8, unique=True))
@example(["a\rb", "\x00", "a\x00b", "\\.", "\\N", "", '"', "\ud800"])
def test_any_text_that_people_can_send_comes_back_from_a_backup(tmp_path_factory, texts):
    with transaction.atomic():
        load({"q.csv": "year,institution,department,quota\n2024,Us,Law,5"})
        for text in texts:
            quoted = '"' + text.replace('"', '""') + '"'
            rows = f"year,department,quota,{quoted}\n2024,Law,x{quoted},1\n2024,Law,{quoted},1"
            send({f"{text}.csv": rows.encode(errors="replace")}, headers={text: ""}, skip_conflicts=True)
            name = text.replace("\x00", "").encode(errors="ignore").decode()  # as forms and the API see to
            Plan.objects.create(department=Department.objects.get(), year=2024, name=name)
        before, path = everything(), tmp_path_factory.mktemp("text") / "backup"
        backups.backup(path)
        backups.restore(path, replace=True)
        assert everything() == before
        assert "\\u0000" not in json.dumps(before, default=repr)
        transaction.set_rollback(True)


def test_a_fault_of_the_live_database_is_not_blamed_on_the_backup(tmp_path):
    backups.backup(tmp_path / "backup")

    def timing_out(execute, sql, *arguments):
        if sql.startswith(("DELETE", "TRUNCATE")):
            raise OperationalError("lock timeout")
        return execute(sql, *arguments)

    with connection.execute_wrapper(timing_out), pytest.raises(OperationalError, match="lock timeout"):
        backups.restore(tmp_path / "backup", replace=True)
