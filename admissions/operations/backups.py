"""Everything in one file: a zip archive that holds the data as an SQLite database.

That database records its own migrations, so a later version brings it up to date in a scratch folder before it
touches anything real. The same file restores into SQLite and into PostgreSQL.
"""

import os
import shutil
import sqlite3
import tempfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import Any

import pandas as pd
from django.apps import apps
from django.conf import settings
from django.contrib.sessions.models import Session
from django.core.management.color import no_style
from django.db import DEFAULT_DB_ALIAS, DatabaseError, OperationalError, connection, connections, transaction
from django.db.migrations.executor import MigrationExecutor
from django.db.models import Model, TextField
from django.db.models.functions import Cast
from django.db.utils import ConnectionHandler, load_backend
from django.utils.translation import gettext as _

from admissions.accounts import audit, people
from admissions.core.errors import Refused
from admissions.models import Institution, Memo, Submission, Upload, User, Worker
from admissions.storage import bulk

MEMBER = "seatwise.sqlite3"
ARCHIVE = "archive"
RESTORE_ATTEMPTS = 5
POSTGRES_DEADLOCK = "40P01"
# What SQLite says of a file's own faults, as against those of the disk that it is on.
SQLITE_DAMAGE = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR, sqlite3.SQLITE_CONSTRAINT)


class Damaged(Refused):
    def __init__(self) -> None:
        super().__init__(_("The file is damaged, or is not a Seatwise backup. Nothing was changed."))


def stored_models() -> list[type[Model]]:
    """Not sessions, sign-in attempts, or what is worked out again by itself."""
    configs = [apps.get_app_config(label) for label in ("admissions", "knox")]
    return [
        model
        for config in configs
        for model in config.get_models(include_auto_created=True)
        if model not in (Memo, Submission, Worker)
    ]


@contextmanager
def _opened(path: Path) -> Iterator[None]:
    """An SQLite file as the database ARCHIVE."""
    config = {"ENGINE": settings.SQLITE["ENGINE"], "NAME": path, "OPTIONS": {"init_command": "PRAGMA synchronous=OFF"}}
    config = ConnectionHandler({DEFAULT_DB_ALIAS: config}).settings[DEFAULT_DB_ALIAS]
    connections[ARCHIVE] = load_backend(config["ENGINE"]).DatabaseWrapper(config, ARCHIVE)
    try:
        yield
    finally:
        connections[ARCHIVE].close()
        del connections[ARCHIVE]


def _copy(source: str, target: str) -> None:
    for model in stored_models():
        for frame in _read_in_batches(model, source):
            bulk.insert(model, _adapted(frame, model, target), target)


def _column_kinds(model: type[Model]) -> dict[str, str]:
    return {field.attname: field.get_internal_type() for field in model._meta.concrete_fields}


def _read_in_batches(model: type[Model], alias: str) -> Iterator[pd.DataFrame]:
    """JSON is read as its text. Rows that hold files come one at a time."""
    kinds = _column_kinds(model)
    columns = [Cast(name, TextField()) if kind == "JSONField" else name for name, kind in kinds.items()]
    size = 1 if "BinaryField" in kinds.values() else bulk.BATCH
    rows = model._default_manager.using(alias).order_by("pk").values_list(*columns).iterator(size)
    while batch := list(islice(rows, size)):
        yield pd.DataFrame(batch, columns=list(kinds), dtype=object)


def _adapted(frame: pd.DataFrame, model: type[Model], alias: str) -> pd.DataFrame:
    """With bytes and times as that database wants them."""
    database = connections[alias]

    def binary(value: Any) -> Any:
        return f"\\x{bytes(value).hex()}" if database.vendor == "postgresql" else bytes(value)

    def time(value: Any) -> str:
        return str(database.ops.adapt_datetimefield_value(value))

    adapters = {"BinaryField": binary, "DateTimeField": time}
    for name, kind in _column_kinds(model).items():
        if kind in adapters:
            frame[name] = frame[name].map(adapters[kind], na_action="ignore")
    return frame


def backup(destination: Path) -> None:
    """As the data stood at one moment, while people go on working. An older file is replaced only by a complete one."""
    with tempfile.TemporaryDirectory(dir=destination.parent, prefix=".seatwise-") as scratch:
        database, draft = Path(scratch) / MEMBER, Path(scratch) / "draft"
        with _opened(database):
            migrations = MigrationExecutor(connections[ARCHIVE])
            migrations.migrate(migrations.loader.graph.leaf_nodes())
            with bulk.snapshot(), transaction.atomic(ARCHIVE):
                _copy(DEFAULT_DB_ALIAS, ARCHIVE)
        with open(os.open(draft, os.O_WRONLY | os.O_CREAT, 0o600), "wb") as file:
            with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=3) as archive:
                archive.write(database, MEMBER)
            file.flush()
            os.fsync(file)
        draft.replace(destination)
    audit.record(audit.COMMAND_LINE, audit.Action.DOWNLOADED, "backup")


def restore(source: Path, replace: bool) -> None:
    """All or nothing. Everybody is signed out."""
    if not replace and any(model.objects.exists() for model in (User, Institution, Upload)):
        raise Refused(_("This installation has data. To replace all of it with the backup, add --replace."))
    with tempfile.TemporaryDirectory(dir=settings.HOME) as scratch:
        database = Path(scratch) / MEMBER
        _unpack(source, database)
        with _opened(database):
            _bring_up_to_date()
            _replace_when_free()


def _unpack(source: Path, database: Path) -> None:
    try:
        with zipfile.ZipFile(source) as archive, archive.open(MEMBER) as packed, database.open("wb") as unpacked:
            shutil.copyfileobj(packed, unpacked)  # checks the CRC
    except (zipfile.BadZipFile, zlib.error, KeyError, EOFError, NotImplementedError) as error:
        raise Damaged from error


def _bring_up_to_date() -> None:
    """Migrate and check the ARCHIVE. Whatever goes wrong after this is no fault of the backup's."""
    archive = connections[ARCHIVE]
    try:
        migrations = MigrationExecutor(archive)
        applied = set(migrations.loader.applied_migrations)
        if not any(app == "admissions" for app, _name in applied):
            raise Damaged
        if applied - set(migrations.loader.disk_migrations):
            raise Refused(_("The backup is from a newer version of Seatwise. Upgrade first."))
        migrations.migrate(migrations.loader.graph.leaf_nodes())
        archive.check_constraints()
        if archive.cursor().execute("PRAGMA quick_check").fetchone() != ("ok",):
            raise Damaged
    except DatabaseError as error:
        primary_code = getattr(error.__cause__, "sqlite_errorcode", sqlite3.SQLITE_CONSTRAINT) & 0xFF
        if primary_code in SQLITE_DAMAGE:
            raise Damaged from error
        raise


def _replace_when_free() -> None:
    """A job that is writing can deadlock with us. PostgreSQL then stops one of the two, and the other ends."""
    for attempts_left in reversed(range(RESTORE_ATTEMPTS)):
        try:
            _replace_everything()
        except OperationalError as error:
            if not (attempts_left and getattr(error.__cause__, "pgcode", "") == POSTGRES_DEADLOCK):
                raise
        else:
            return


@transaction.atomic
def _replace_everything() -> None:
    models = stored_models()
    tables = [model._meta.db_table for model in models] + [Memo._meta.db_table, Session._meta.db_table]
    connection.check_constraints()  # PostgreSQL will not empty a table with checks still pending
    connection.ops.execute_sql_flush(connection.ops.sql_flush(no_style(), tables))
    _copy(ARCHIVE, DEFAULT_DB_ALIAS)
    connection.check_constraints()
    with connection.cursor() as cursor:
        for statement in connection.ops.sequence_reset_sql(no_style(), models):
            cursor.execute(statement)
    bulk.analyse(*models)
    people.end_setup_link()  # it may have been used since the backup was made
    audit.record(audit.COMMAND_LINE, audit.Action.RESTORED, "backup")
