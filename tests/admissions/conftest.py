from types import SimpleNamespace

import pytest
from django.db import transaction
from django.utils import translation

from admissions.models import Department, Run, Upload, User
from admissions.operations import backups
from admissions.seats import publishing
from tests.support import office


@pytest.fixture(autouse=True)
def _database(db):
    yield
    translation.deactivate()  # a request leaves its language active


@pytest.fixture(scope="session")
def _trained_backup(django_db_setup, django_db_blocker, tmp_path_factory):
    """Training takes seconds and restoring a fraction of one, so the university is trained once and kept as a backup."""
    path = tmp_path_factory.mktemp("university") / "backup"
    with django_db_blocker.unblock(), transaction.atomic():
        office.load(office.synthetic_files())
        for year in (2025, 2026):
            publishing.publish(office.train(year), "")
        mine, other = our_departments()[:2]
        office.person("member", mine)
        office.person("member", other, name="outsider")
        office.person("office")
        office.person("admin")
        backups.backup(path)
        transaction.set_rollback(True)
    return path


@pytest.fixture(scope="module")
def _university(_trained_backup, django_db_blocker):
    with django_db_blocker.unblock(), transaction.atomic():
        backups.restore(_trained_backup, replace=False)
        yield
        transaction.set_rollback(True)


def our_departments():
    return Department.objects.filter(institution__ours=True).order_by("name")


@pytest.fixture
def university(_university):
    """A small synthetic university with 2025 complete, 2026 undecided, both published, and a person in each role.

    It is restored once for a module, whose tests therefore all see it.
    """
    mine, other = our_departments()[:2]
    past, run = Run.objects.order_by("year")
    people = {user.email.partition("@")[0]: user for user in User.objects.all()}
    return SimpleNamespace(upload=Upload.objects.get(), past=past, run=run, mine=mine, other=other, **people)


@pytest.fixture
def visit(client):
    """The test client, signed in as somebody."""

    def as_person(user):
        client.force_login(user, "django.contrib.auth.backends.ModelBackend")
        return client

    return as_person
