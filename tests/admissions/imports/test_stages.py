"""Each stage of the importer imports only from the stages before it."""

import ast
from pathlib import Path

import pytest

from admissions import imports

FOLDER = Path(imports.__file__).parent
SHARED = {"limits", "messages", "message_log"}
STAGES = [
    "read",
    "understand",
    "check",
    "merge",
    "snapshots",
    "memory",
    "samples",
    "proposal",
    "preview",
    "write",
    "undo",
    "uploads",
]


def parts_imported_by(stage):
    """The names directly under `admissions.imports` that a stage's files import from."""
    parts = set()
    for path in [*FOLDER.glob(f"{stage}.py"), *FOLDER.glob(f"{stage}/*.py")]:
        for node in ast.walk(ast.parse(path.read_text())):
            if isinstance(node, ast.ImportFrom) and node.module.startswith("admissions.imports"):
                parts.update(f"{node.module}.{alias.name}".split(".")[2] for alias in node.names)
    return parts


@pytest.mark.parametrize("stage", STAGES)
def test_a_stage_imports_no_later_one(stage):
    allowed = SHARED | set(STAGES[: STAGES.index(stage) + 1])
    imported = parts_imported_by(stage)
    assert imported
    assert imported <= allowed
