"""The ranking methods, by name."""

import hashlib
from functools import cache
from pathlib import Path
from pkgutil import resolve_name

from modeling.method import Method, Settings

# Imported on demand: each brings libraries that the others do not need.
SOLVERS = {
    "choice": "modeling.choice.model:Choice",
    "pooled": "modeling.paper.pooled:Pooled",
    "paper": "modeling.paper.search:Paper",
}


def solver(name: str) -> Method:
    return resolve_name(SOLVERS[name])()


def solvers_for(methods: list[str]) -> list[str]:
    """The paper's variants share one solver, and need a stand-in for the departments that they cannot rank."""
    paper = ["paper"] if set(methods) & set(Settings().variants) else []
    return ["choice" if "choice" in methods else "pooled", *paper]


@cache
def source_digest() -> str:
    """Changes whenever this package does, so that a stored result is never reused by other code."""
    return hashlib.sha256(
        b"".join(path.read_bytes() for path in sorted(Path(__file__).parent.rglob("*.py")))
    ).hexdigest()
