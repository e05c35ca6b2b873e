"""A worker's sign of life, which only its tasks give: the time at which a file was last touched.

It is no row, because a worker that is busy writing to SQLite keeps everybody else from doing so.
"""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path

from django.conf import settings

BEATS_PER_LEASE = 6


class Pulse:
    def __init__(self, worker_name: str) -> None:
        self.path = _folder() / worker_name

    def beat(self) -> None:
        with suppress(OSError):
            self.path.parent.mkdir(exist_ok=True)
            self.path.touch()

    def last_beat(self) -> datetime | None:
        try:
            return datetime.fromtimestamp(self.path.stat().st_mtime, UTC)
        except FileNotFoundError:
            return None

    def beat_since(self, moment: datetime) -> bool:
        last_beat = self.last_beat()
        return last_beat is not None and last_beat > moment

    def forget(self) -> None:
        self.path.unlink(missing_ok=True)


def _folder() -> Path:
    return settings.HOME / "workers"


def local_pulses() -> list[Pulse]:
    return [Pulse(path.name) for path in _folder().glob("*")]


def seconds_between_beats() -> float:
    return settings.JOB_LEASE.total_seconds() / BEATS_PER_LEASE


@contextmanager
def beating(beat: Callable[[], None]) -> Iterator[None]:
    """Call `beat` again and again, from a thread of its own, for as long as the block lasts."""
    done = threading.Event()

    def repeat() -> None:
        while not done.wait(seconds_between_beats()):
            beat()

    thread = threading.Thread(target=repeat, daemon=True)
    thread.start()
    try:
        yield
    finally:
        done.set()
        thread.join()
