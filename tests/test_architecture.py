"""Imports run one way, between the packages and within them."""

import ast
from graphlib import TopologicalSorter

import pytest
from django.core.management import call_command
from django.db.migrations.autodetector import MigrationAutodetector
from django.db.migrations.loader import MigrationLoader

from tests.support.stack import ROOT, Seatwise

# From the bottom up. A module may import from its own package and from lower layers, but not from its neighbours.
LAYERS = [
    ["modeling"],
    ["admissions.core"],
    ["admissions.models", "admissions.migrations", "admissions.settings", "admissions.cli"],
    ["admissions.storage", "admissions.accounts", "admissions.jobs", "admissions.__main__"],
    ["admissions.catalogue"],
    ["admissions.imports", "admissions.runs"],
    ["admissions.seats"],
    ["admissions.reports"],
    ["admissions.operations"],
    ["admissions.web", "admissions.api", "admissions.management"],
    ["admissions.urls", "admissions.wsgi"],
]
LAYER_OF = {package: height for height, packages in enumerate(LAYERS) for package in packages}
SOURCES = {
    ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__"): path
    for folder in ("admissions", "modeling")
    for path in (ROOT / folder).rglob("*.py")
}


def imported_by(path):
    """Module names, those imported inside functions included."""
    for node in ast.walk(ast.parse(path.read_text())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert node.level == 0, path
            for alias in node.names:
                yield name if (name := f"{node.module}.{alias.name}") in SOURCES else node.module


IMPORTS = {module: set(imported_by(path)) for module, path in SOURCES.items()}
OUR_MODULES = SOURCES.keys() - {"admissions"}  # which holds only the version


def package_of(module):
    [package] = [package for package in LAYER_OF if f"{module}.".startswith(f"{package}.")]
    return package


def test_every_module_is_in_a_layer_and_imports_only_from_below():
    pairs = {
        (package_of(module), package_of(other)) for module in OUR_MODULES for other in IMPORTS[module] & OUR_MODULES
    }
    assert {package_of(module) for module in OUR_MODULES} == set(LAYER_OF)
    assert [(upper, lower) for upper, lower in pairs if upper != lower and LAYER_OF[upper] <= LAYER_OF[lower]] == []


def test_no_imports_form_a_circle():
    order = TopologicalSorter({module: IMPORTS[module] & OUR_MODULES for module in OUR_MODULES}).static_order()
    assert set(order) == OUR_MODULES


@pytest.mark.parametrize(
    ("folder", "strangers"),
    [
        ("modeling", {"django", "celery", "admissions", "tests", "benchmarks"}),
        ("admissions", {"tests", "benchmarks"}),
        ("tests", {"benchmarks"}),
    ],
)
def test_a_folder_keeps_to_itself(folder, strangers):
    roots = {name.partition(".")[0] for path in (ROOT / folder).rglob("*.py") for name in imported_by(path)}
    assert roots
    assert roots & strangers == set()


def test_the_slowest_libraries_are_not_imported_until_they_are_used(tmp_path):
    code = "import sys, admissions.imports.uploads, admissions.seats.publishing, modeling.rankers; print(*sys.modules)"
    imported = set(Seatwise(tmp_path).evaluate(code).split())
    assert "pandas" in imported
    assert imported & {"numba", "sklearn", "celery", "openpyxl", "xlrd"} == set()


def test_no_migration_is_missing(db):
    call_command("makemigrations", check=True, dry_run=True)


def test_the_squashed_migration_gives_the_schema_of_those_that_it_replaces():
    loader = MigrationLoader(None, replace_migrations=False)
    squashed = ("admissions", "0012_squashed")
    step_by_step = loader.project_state(loader.graph.nodes[squashed].replaces[-1])
    assert MigrationAutodetector(step_by_step, loader.project_state(squashed)).changes(loader.graph) == {}
