from types import SimpleNamespace

import pytest
from django.db import transaction

from admissions.models import Department
from admissions.runs import control
from tests.support import office


@pytest.fixture(autouse=True)
def _database(db):
    pass


@pytest.fixture(scope="module")
def _university(django_db_setup, django_db_blocker):
    with django_db_blocker.unblock(), transaction.atomic():
        upload = office.load(office.synthetic_files())
        past, run = office.train(2025), office.train(2026)
        control.publish(past, "")
        control.publish(run, "")
        mine, other = Department.objects.filter(institution__ours=True).order_by("name")[:2]
        people = {role: office.person(role, *[mine] * (role == "member")) for role in ("member", "office", "admin")}
        yield SimpleNamespace(
            upload=upload,
            past=past,
            run=run,
            mine=mine,
            other=other,
            outsider=office.person("member", other, name="outsider"),
            **people,
        )
        transaction.set_rollback(True)


@pytest.fixture
def university(_university):
    """A small synthetic university with 2025 complete, 2026 undecided, both published, and a person in each role.

    It is built once for a module, whose tests therefore all see it.
    """
    fresh = {name: type(row).objects.get(pk=row.pk) for name, row in vars(_university).items()}
    return SimpleNamespace(**fresh)


@pytest.fixture
def visit(client):
    """The test client, signed in as somebody."""

    def as_person(user):
        client.force_login(user, "django.contrib.auth.backends.ModelBackend")
        return client

    return as_person
