"""The office's actions, with their jobs done on the spot."""

import io

import pandas as pd
from django.core.files.base import ContentFile

from admissions.imports import uploads
from admissions.models import Job, Role, User
from admissions.models.previews import UploadOptions
from admissions.operations.local import work_off
from admissions.reports import exports, spreadsheets
from admissions.runs import control
from admissions.runs.rankings import rankings_to_show
from modeling import synthetic
from tests.support.markets import SMALL

PASSWORD = "correct horse battery"


def work():
    work_off(Job.objects.all())


def send(files, confirmed=True, **options):
    """Upload files, given as names and contents: text, bytes or a frame."""

    def content(value):
        value = value.to_csv(index=False) if isinstance(value, pd.DataFrame) else value
        return value.encode() if isinstance(value, str) else value

    upload = uploads.receive(
        [ContentFile(content(v), name) for name, v in files.items()], UploadOptions(**options), "", confirmed
    )
    work()
    upload.refresh_from_db()
    return upload


def load(files, **options):
    upload = send(files, **options)
    assert upload.state == "imported", upload.preview and upload.preview.messages
    return upload


def found(upload):
    """Each message's code, with the rows that it names."""
    return {message.code: [example.row for example in message.examples] for message in upload.preview.messages}


def stored(year=2024, columns="applicant institution department decision position pool offered enrolled"):
    return spreadsheets.to_csv(exports.export_choices(year)[columns.split()]).splitlines()[1:]


def synthetic_files(files=None):
    files = files or synthetic.simulate(SMALL).undecided()
    return {"choices.csv": files.choices, "quotas.csv": files.quotas, "programmes.csv": files.programmes}


def train(year=2026, method=None, **settings):
    run = control.start(year, method, "", settings)
    work()
    run.refresh_from_db()
    return run


def exported(run, method=""):
    return exports.export_rankings(rankings_to_show(run, method))


def person(role, *departments, name=None):
    user = User(email=f"{name or role}@example.edu", role=Role(role))
    user.set_password(PASSWORD)
    user.save()
    user.departments.set(departments)
    return user


def read_csv(text):
    return pd.read_csv(io.StringIO(text), dtype={"applicant": str, "subdomain": str})
