"""Everything in one file: a zip archive that holds the data as an SQLite database.

That database records its own migrations, so a later version brings it up to date in a scratch folder before it
touches anything real. The same file restores into SQLite and into PostgreSQL.
"""

import os
import shutil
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
from django.db import DEFAULT_DB_ALIAS, DatabaseError, connection, connections, transaction
from django.db.migrations.executor import MigrationExecutor
from django.db.models import Model, TextField
from django.db.models.functions import Cast
from django.db.utils import ConnectionHandler, load_backend
from django.utils.translation import gettext as _

from admissions.core.errors import Refused
from admissions.models import Institution, Memo, Upload, User, Worker
from admissions.storage import bulk

MEMBER = "seatwise.sqlite3"
ARCHIVE = "archive"


def stored_models() -> list[type[Model]]:
    """Not sessions, sign-in attempts, or what is worked out again by itself."""
    configs = [apps.get_app_config(label) for label in ("admissions", "knox")]
    return [
        model
        for config in configs
        for model in config.get_models(include_auto_created=True)
        if model not in (Memo, Worker)
    ]


@contextmanager
def _opened(path: Path) -> Iterator[MigrationExecutor]:
    """An SQLite file as the database ARCHIVE."""
    config = {"ENGINE": settings.SQLITE["ENGINE"], "NAME": path, "OPTIONS": {"init_command": "PRAGMA synchronous=OFF"}}
    config = ConnectionHandler({DEFAULT_DB_ALIAS: config}).settings[DEFAULT_DB_ALIAS]
    connections[ARCHIVE] = load_backend(config["ENGINE"]).DatabaseWrapper(config, ARCHIVE)
    try:
        yield MigrationExecutor(connections[ARCHIVE])
    finally:
        connections[ARCHIVE].close()
        del connections[ARCHIVE]


def _copy(source: str, target: str) -> None:
    database = connections[target]

    def binary(value: Any) -> Any:
        return f"\\x{bytes(value).hex()}" if database.vendor == "postgresql" else bytes(value)

    adapt = {"BinaryField": binary, "DateTimeField": lambda value: str(database.ops.adapt_datetimefield_value(value))}
    for model in stored_models():
        kinds = {field.attname: field.get_internal_type() for field in model._meta.concrete_fields}
        columns = [Cast(name, TextField()) if kind == "JSONField" else name for name, kind in kinds.items()]
        size = 1 if "BinaryField" in kinds.values() else bulk.BATCH
        rows = model._default_manager.using(source).order_by("pk").values_list(*columns).iterator(size)
        while chunk := list(islice(rows, size)):
            frame = pd.DataFrame(chunk, columns=list(kinds), dtype=object)
            for name, kind in kinds.items():
                if kind in adapt:
                    frame[name] = frame[name].map(adapt[kind], na_action="ignore")
            bulk.insert(model, frame, target)


def backup(destination: Path) -> None:
    """As the data stood at one moment, while people go on working. An older file is replaced only by a complete one."""
    with tempfile.TemporaryDirectory(dir=destination.parent, prefix=".seatwise-") as scratch:
        database, draft = Path(scratch) / MEMBER, Path(scratch) / "draft"
        with _opened(database) as migrations:
            migrations.migrate(migrations.loader.graph.leaf_nodes())
            with bulk.snapshot(), transaction.atomic(ARCHIVE):
                _copy(DEFAULT_DB_ALIAS, ARCHIVE)
        with open(os.open(draft, os.O_WRONLY | os.O_CREAT, 0o600), "wb") as file:
            with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=3) as archive:
                archive.write(database, MEMBER)
            file.flush()
            os.fsync(file)
        draft.replace(destination)


def restore(source: Path, replace: bool) -> None:
    """All or nothing. Everybody is signed out."""
    if not replace and any(model.objects.exists() for model in (User, Institution, Upload)):
        raise Refused(_("This installation has data. To replace all of it with the backup, add --replace."))
    with tempfile.TemporaryDirectory(dir=settings.HOME) as scratch:
        database = Path(scratch) / MEMBER
        try:
            with zipfile.ZipFile(source) as archive, archive.open(MEMBER) as packed, database.open("wb") as unpacked:
                shutil.copyfileobj(packed, unpacked)  # checks the CRC
            with _opened(database) as migrations:
                applied = set(migrations.loader.applied_migrations)
                if not any(app == "admissions" for app, _name in applied):
                    raise zipfile.BadZipFile
                if applied - set(migrations.loader.graph.nodes):
                    raise Refused(_("The backup is from a newer version of Seatwise. Upgrade first."))
                migrations.migrate(migrations.loader.graph.leaf_nodes())
                _replace_everything()
        except (zipfile.BadZipFile, zlib.error, KeyError, EOFError, NotImplementedError, DatabaseError) as error:
            raise Refused(_("The file is damaged, or is not a Seatwise backup. Nothing was changed.")) from error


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
