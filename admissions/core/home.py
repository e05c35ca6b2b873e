"""The folder that holds the secret key and, on the embedded default, all data."""

import os
import secrets
import tempfile
from contextlib import suppress
from pathlib import Path


def home() -> Path:
    folder = Path(os.environ.get("SEATWISE_HOME") or "~/.local/share/seatwise").expanduser().resolve()
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder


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
