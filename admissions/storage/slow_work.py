"""Work that takes more than a moment: a caller may ask to be told before it starts, and it is done by one at a time."""

import fcntl
import hashlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from contextvars import ContextVar
from typing import IO

from django.db import connection

from admissions.core.home import folder
from admissions.models import Applicant

MOST_READ_IN_A_MOMENT = 4000  # applicants

_is_unwilling = ContextVar("is_unwilling", default=False)


class WouldTakeLong(Exception):
    """Slow work was about to start within `without_slow_work`."""


@contextmanager
def without_slow_work() -> Iterator[None]:
    token = _is_unwilling.set(True)
    try:
        yield
    finally:
        _is_unwilling.reset(token)


def before_slow_work() -> None:
    if _is_unwilling.get():
        raise WouldTakeLong


def before_reading_a_year() -> None:
    """Which is slow work, unless the university is small."""
    newest_year = Applicant.objects.order_by("-year").values("year")[:1]
    if _is_unwilling.get() and Applicant.objects.filter(year=newest_year)[MOST_READ_IN_A_MOMENT:].exists():
        raise WouldTakeLong


@contextmanager
def taking_turns(name: str) -> Iterator[None]:
    """Wait for whoever else on this machine is at the work of that name.

    Not within a transaction, whose locks the other may be waiting for, and not if the disk has no room for a lock.
    """
    with ExitStack() as stack:
        if not connection.in_atomic_block:
            with suppress(OSError):
                lock = stack.enter_context(open(folder("tmp") / hashlib.sha256(name.encode()).hexdigest(), "w"))
                if not _took_at_once(lock):
                    before_reading_a_year()
                    fcntl.flock(lock, fcntl.LOCK_EX)
        yield


def _took_at_once(lock: IO[str]) -> bool:
    try:
        fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True
