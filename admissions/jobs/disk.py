"""The room left in SEATWISE_HOME.

Beside an SQLite database lies a reserve: a file that is deleted when the disk fills. The space that it frees is for
signing in, audit entries and the reasons why jobs failed, so no job starts until there is room for the reserve again.
"""

import os
import shutil
import sqlite3
from contextlib import closing, suppress
from pathlib import Path

from django.conf import settings
from django.db import connection

from admissions.core.faults import disk_full_error

RESERVE_BYTES = 16 * 2**20
LEAST_ROOM_BYTES = 2**20


def is_full() -> bool:
    return _room() < LEAST_ROOM_BYTES


def stops_jobs() -> bool:
    """PostgreSQL has a disk of its own, which cannot be measured from here."""
    return _holds_database() and is_full()


def require_room() -> None:
    if stops_jobs():
        raise disk_full_error()


def make_room_if_full() -> None:
    if stops_jobs():
        _reserve().unlink(missing_ok=True)


def tend_reserve() -> None:
    """Give the reserve up while the disk is full, and take it back afterwards."""
    if stops_jobs():
        make_room_if_full()
        _shrink_write_ahead_log()
    elif _holds_database() and _reserved_bytes() < RESERVE_BYTES:
        with suppress(OSError):
            _reserve().write_bytes(os.urandom(RESERVE_BYTES))  # zeros take no room on a disk that compresses


def _holds_database() -> bool:
    return connection.vendor == "sqlite"


def _reserve() -> Path:
    return settings.HOME / "reserve"


def _reserved_bytes() -> int:
    try:
        return _reserve().stat().st_size
    except FileNotFoundError:
        return 0


def _room() -> int:
    """The free bytes, less those that belong to the reserve."""
    owed_to_reserve = RESERVE_BYTES - _reserved_bytes() if _holds_database() else 0
    return shutil.disk_usage(settings.HOME).free - owed_to_reserve


def _shrink_write_ahead_log() -> None:
    """A write that was too large for the disk leaves the log at that size. This waits for nobody."""
    with suppress(sqlite3.Error), closing(sqlite3.connect(connection.settings_dict["NAME"], timeout=0)) as database:
        database.execute("PRAGMA wal_checkpoint(TRUNCATE)")
