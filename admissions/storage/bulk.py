"""Frames to and from tables, without a model instance for each row."""

import io
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import pandas as pd
from django.core.exceptions import EmptyResultSet
from django.db import connection, connections, transaction
from django.db.models import Model, QuerySet

BATCH = 20_000


def read(queryset: QuerySet[Any], *fields: str, **renamed: str) -> pd.DataFrame:
    """Plain text and number columns as a frame; `name="lookup"` renames one."""
    rows = []
    try:
        sql, parameters = queryset.values_list(*fields, *renamed.values()).query.sql_with_params()
    except EmptyResultSet:
        pass
    else:
        with connection.cursor() as cursor:
            cursor.execute(sql, parameters)
            rows = cursor.fetchall()
    return pd.DataFrame.from_records(rows, columns=[*fields, *renamed])


def insert(model: type[Model], frame: pd.DataFrame, alias: str = "default") -> None:
    """Add a frame whose columns are the table's. A missing value becomes NULL, or empty text in a text column."""
    database = connections[alias]
    kinds = {field.column: field.get_internal_type() for field in model._meta.concrete_fields}
    quote = database.ops.quote_name
    target = f"{quote(model._meta.db_table)} ({', '.join(map(quote, frame.columns))})"
    text = [name for name in frame if kinds[name] in ("TextField", "CharField")]
    whole = [name for name in frame if re.search("Integer|Auto|Boolean|ForeignKey|OneToOne", kinds[name])]
    frame = frame.astype(dict.fromkeys(whole, "Int64") | dict.fromkeys(text, object)).fillna(dict.fromkeys(text, ""))
    with database.cursor() as cursor:
        for start in range(0, len(frame), BATCH):
            part = frame.iloc[start : start + BATCH]
            if database.vendor == "postgresql":
                not_null = f", FORCE_NOT_NULL ({', '.join(map(quote, text))})" if text else ""
                with database.wrap_database_errors:
                    data = io.StringIO(part.to_csv(index=False, header=False))
                    cursor.copy_expert(f"COPY {target} FROM STDIN WITH (FORMAT csv{not_null})", data)
            else:
                columns = [part[name].to_numpy(dtype=object, na_value=None).tolist() for name in part]
                cursor.executemany(
                    f"INSERT INTO {target} VALUES ({', '.join(['%s'] * len(columns))})",
                    list(zip(*columns, strict=True)),
                )


def update(model: type[Model], frame: pd.DataFrame) -> None:
    """Rewrite whole rows of text and numbers in place, by `id`; for rows that others refer to."""
    rows = [model(**row) for row in frame.fillna("").to_dict("records")]
    fields = [name for name in frame if name != "id"]
    model._default_manager.bulk_create(rows, 2000, update_conflicts=True, unique_fields=["id"], update_fields=fields)


def delete(model: type[Model], ids: Sequence[int]) -> None:
    """Delete without cascading; foreign keys are checked when the transaction commits."""
    with connection.cursor() as cursor:
        for start in range(0, len(ids), BATCH):
            listed = ",".join(str(int(id_)) for id_ in ids[start : start + BATCH])
            cursor.execute(f"DELETE FROM {connection.ops.quote_name(model._meta.db_table)} WHERE id IN ({listed})")


def analyse(*models: type[Model]) -> None:
    """Tell PostgreSQL's planner about rows just added, without waiting for autovacuum."""
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute(f"ANALYZE {', '.join(model._meta.db_table for model in models)}")


@contextmanager
def snapshot() -> Iterator[None]:
    """Reads inside all see the database at one moment, and hold up nobody."""
    database = connections["default"]
    database.ensure_connection()
    if database.in_atomic_block or (database.vendor == "sqlite" and database.connection.in_transaction):
        yield
    elif database.vendor == "postgresql":
        with transaction.atomic(), database.cursor() as cursor:
            cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY")
            yield
    else:
        with database.cursor() as cursor:  # `atomic` would take SQLite's write lock
            cursor.execute("BEGIN DEFERRED")
            try:
                yield
            finally:
                cursor.execute("ROLLBACK")
