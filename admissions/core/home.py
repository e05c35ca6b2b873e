"""The folder that holds the secret key and, on the embedded default, all data."""

import os
import secrets
import tempfile
from contextlib import suppress
from pathlib import Path


def home() -> Path:
    path = Path(os.environ.get("SEATWISE_HOME") or "~/.local/share/seatwise").expanduser().resolve()
    path.mkdir(mode=0o700, parents=True, exist_ok=True)
    return path


def secret(name: str, length: int = 48) -> str:
    """A random value that is made once and kept, readable by this user only."""
    path = home() / name
    if not path.exists():
        # Linking a finished file means that two processes starting together agree on one value.
        with tempfile.NamedTemporaryFile("w", dir=home()) as draft, suppress(FileExistsError):
            draft.write(secrets.token_urlsafe(length))
            draft.flush()
            os.link(draft.name, path)
    return path.read_text()


def folder(name: str) -> Path:
    path = home() / name
    path.mkdir(exist_ok=True)
    return path


def keep_writes_at_home() -> None:
    """Have libraries put their temporary files and caches here, in this process and in those that it starts."""
    tempfile.tempdir = str(folder("tmp"))
    os.environ.update(
        TMPDIR=tempfile.tempdir,
        SQLITE_TMPDIR=tempfile.tempdir,
        NUMBA_CACHE_DIR=str(folder("compiled")),
        NUMBA_CACHE_LOCATOR_CLASSES="admissions.operations.compiled.HomeCacheLocator",
    )
