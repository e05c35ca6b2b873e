"""Telling a full disk from other errors, and doing without the writes that a reader can spare."""

import errno
import logging
import os
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from django.db import connection
from django.utils.translation import gettext_lazy

DISK_FULL = gettext_lazy("The server's disk is full, so this could not be saved. Free some space, then try again.")
POSTGRESQL_DISK_FULL = "53100"
# The second is SQLite failing to make room for the index of its write-ahead log.
SQLITE_DISK_FULL = (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR_SHMSIZE)
log = logging.getLogger(__name__)


def is_disk_full(error: BaseException) -> bool:
    """Whether this error, or one that led to it, is the system's, SQLite's or PostgreSQL's word for a full disk."""
    return any(map(_says_disk_full, _chain_of(error)))


def _chain_of(error: BaseException) -> list[BaseException]:
    """The error, then the one that led to it, and so on."""
    chain = [error]
    while (earlier := chain[-1].__cause__ or chain[-1].__context__) and earlier not in chain:
        chain.append(earlier)
    return chain


def _says_disk_full(error: BaseException) -> bool:
    if isinstance(error, OSError):
        return error.errno in (errno.ENOSPC, errno.EDQUOT)
    if isinstance(error, sqlite3.Error):
        return getattr(error, "sqlite_errorcode", None) in SQLITE_DISK_FULL
    if not hasattr(error, "pgcode"):
        return False
    # A connection that PostgreSQL refuses or drops has no code, only a text.
    return error.pgcode == POSTGRESQL_DISK_FULL if error.pgcode else os.strerror(errno.ENOSPC) in str(error)


def disk_full_error() -> OSError:
    return OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))


@contextmanager
def skipped_if_disk_full(what: str | Callable[[], str]) -> Iterator[None]:
    """For a write that must not keep anybody from reading; `what` goes to the log in its place.

    Within a transaction the error is raised all the same, since the database has given the transaction up.
    """
    try:
        yield
    except Exception as error:
        if connection.in_atomic_block or not is_disk_full(error):
            raise
        log.warning("The disk is full. Not stored: %s", what() if callable(what) else what)
