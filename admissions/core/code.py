"""Which code is running, so that nothing worked out by other code is reused."""

import hashlib
from functools import cache
from pathlib import Path

import admissions
import modeling


@cache
def code_digest() -> str:
    """Changes whenever a line of Seatwise's source does."""
    digest = hashlib.sha256()
    for package in (admissions, modeling):
        for path in sorted(Path(package.__path__[0]).rglob("*.py")):
            digest.update(path.read_bytes())
    return digest.hexdigest()[:16]
