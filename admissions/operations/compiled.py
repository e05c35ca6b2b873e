"""Where Numba keeps compiled code: in SEATWISE_HOME, starting from a copy of what the install has compiled."""

import hashlib
import shutil
import tempfile
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from numba.core.caching import UserProvidedCacheLocator


class HomeCacheLocator(UserProvidedCacheLocator):
    """Numba checks by itself that what it finds fits the source and the processor."""

    def __init__(self, py_func: Callable[..., Any], py_file: str) -> None:
        super().__init__(py_func, py_file)
        self.installed_files = sorted((Path(py_file).parent / "__pycache__").glob("*.nb[ic]"))

    @classmethod
    def from_function(cls, py_func: Callable[..., Any], py_file: str) -> HomeCacheLocator:
        locator = cls(py_func, py_file)
        if not Path(locator.get_cache_path()).exists():
            with suppress(OSError):  # another process was first, or there is no room
                locator.copy_installed_files()
        return locator

    def get_cache_path(self) -> str:
        """A new folder whenever the install has compiled anew."""
        versions = [(file.name, file.stat().st_mtime_ns) for file in self.installed_files]
        return f"{super().get_cache_path()}-{hashlib.sha256(repr(versions).encode()).hexdigest()[:12]}"

    def copy_installed_files(self) -> None:
        """All or none, since an index is of no use without its data."""
        destination = Path(self.get_cache_path())
        with tempfile.TemporaryDirectory(dir=destination.parent) as scratch:
            draft = Path(scratch, "draft")
            draft.mkdir()
            for file in self.installed_files:
                shutil.copyfile(file, draft / file.name)
            draft.rename(destination)
