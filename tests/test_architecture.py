import ast

import pytest
from django.core.management import call_command

from tests.support.stack import ROOT

ABOVE = ["admissions.web", "admissions.api", "admissions.management"]
FORBIDDEN = {
    "modeling": ["django", "celery", "admissions"],
    "admissions/models": [
        *ABOVE,
        "modeling",
        *(f"admissions.{name}" for name in ("imports", "runs", "jobs", "reports", "catalogue")),
    ],
    "admissions/catalogue": [*ABOVE, "admissions.reports", "admissions.imports", "admissions.runs"],
    "admissions/jobs": [*ABOVE, "admissions.reports", "admissions.imports", "admissions.runs"],
    "admissions/imports": [*ABOVE, "admissions.reports", "admissions.runs"],
    "admissions/runs": [*ABOVE, "admissions.reports", "admissions.imports"],
    "admissions/planning": [*ABOVE, "admissions.reports"],
    "admissions/reports": ABOVE,
    "admissions/api": ["admissions.web"],
}


@pytest.mark.parametrize("package", FORBIDDEN)
def test_imports_point_one_way(package):
    nodes = [node for path in (ROOT / package).rglob("*.py") for node in ast.walk(ast.parse(path.read_text()))]
    imported = {
        f"{getattr(node, 'module', '')}.{alias.name}".lstrip(".")
        for node in nodes
        if isinstance(node, ast.Import | ast.ImportFrom)
        for alias in node.names
    }
    assert imported
    assert [name for name in imported if name.startswith(tuple(FORBIDDEN[package]))] == []


def test_no_migration_is_missing(db):
    call_command("makemigrations", check=True, dry_run=True)
