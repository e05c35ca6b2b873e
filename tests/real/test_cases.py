"""The reference folder's small files, each of which must give the result that its README states."""

import io
import re
import shlex

import pytest
from django.core.files.base import ContentFile
from django.core.management import CommandError, call_command
from django.db import transaction

from admissions.models import Year
from admissions.reports.exports import export_choices, export_quotas
from admissions.reports.spreadsheets import to_csv
from tests.support.office import person, work
from tests.support.pages import words_of

pytestmark = [pytest.mark.real, pytest.mark.django_db]
YEAR = 2025
BASES = {"Q": "base_quotas_114.csv", "L": "base_lists_114.csv", "C": "base_codes_114.csv"}


def cases(folder):
    text = (folder / "README.md").read_text()
    named = dict(re.findall(r"\b(EE|AC) is \S+ (\w+)", text)) | {"CS": re.search(r"at \S+ (\w+) \(ours\)", text)[1]}
    first_number = int(re.search(r"`3 CS` is applicant (\d+)", text)[1]) - 3
    for line in text.splitlines():
        if line.startswith("| `"):
            name, bases, arguments, result, refusal = (cell.strip().strip("`") for cell in line.split("|")[1:-1])
            yield name, bases, shlex.split(arguments), result, refusal, named, first_number


def by_command(path, arguments, _client):
    """Whether it was loaded, and what was said."""
    said = io.StringIO()
    try:
        call_command("load", path, *arguments, stdout=said, stderr=said)
    except CommandError:
        return False, said.getvalue()
    return True, said.getvalue()


def through_the_preview(path, arguments, client):
    options = dict(zip(arguments[::2], arguments[1::2], strict=True))
    form = {"institution": options.get("--institution", "")}
    address = client.post("/uploads/", form | {"files": [ContentFile(path.read_bytes(), path.name)]}).url
    work()
    mapped = dict(entry.split("=") for entry in arguments if "=" in entry)
    headers = enumerate(header for header, _column in client.get(address).context["headers"])
    client.post(address, form | {f"header-{index}": mapped[header] for index, header in headers if header in mapped})
    work()
    preview = words_of(client.get(address))
    if "Confirm and import" in preview:
        client.post(address, form | {"confirm": ""})
        work()
    return "Imported." in client.get(address).text, preview


def everything():
    return [(to_csv(export_choices(year.year)), to_csv(export_quotas(year.year))) for year in Year.objects.all()]


def holds(statement, named, first_number):
    choices = export_choices(YEAR).astype(object).fillna("").astype(str)
    if statement.startswith("rows="):
        return len(choices) == int(statement[5:])
    if statement.startswith("quota "):
        quotas = export_quotas(YEAR).query("pool == ''")
        return set(quotas["department"] + "=" + quotas["quota"].astype(str)) == set(statement.split()[1:])
    number, department, *values = statement.split()
    wanted = {"applicant": str(first_number + int(number)), "department": named[department]}
    wanted |= dict(value.split("=") for value in values)
    return (choices[list(wanted)] == list(wanted.values())).all(axis=1).any()


@pytest.mark.parametrize("load", [by_command, through_the_preview])
def test_every_case_gives_its_result(reference, client, monkeypatch, load):
    monkeypatch.setattr(
        "admissions.operations.local.drain", lambda *_arguments: work()
    )  # within the test's transaction
    folder, failures = reference / "cases", []
    client.force_login(person("office"), "django.contrib.auth.backends.ModelBackend")
    all_cases = list(cases(folder))
    for name, bases, arguments, result, refusal, *names in all_cases:
        with transaction.atomic():
            assert all(by_command(folder / BASES[base], [], client)[0] for base in bases)
            before = everything()
            is_loaded, said = load(folder / name, arguments, client)
            if is_loaded:
                is_right = result and all(holds(statement, *names) for statement in result.split("; "))
            else:
                is_named = any(word.lower() in said.replace(name, "").lower() for word in refusal.split(" or "))
                is_right = refusal and is_named and everything() == before
            if not is_right:
                failures.append((name, is_loaded, said[-600:]))
            transaction.set_rollback(True)
    assert len(all_cases) > 30
    assert failures == []
