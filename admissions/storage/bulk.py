"""Frames to and from tables, without a model instance for each row."""

import io
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import numpy as np
import pandas as pd
from django.core.exceptions import EmptyResultSet
from django.db import connection, connections, transaction
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.models import Aggregate, Expression, F, IntegerField, Model, QuerySet, TextField
from django.db.models.functions import Cast, Coalesce

BATCH = 20_000
UPDATE_BATCH = 2000
SQLITE_PARAMETERS = 999
NULL_INTEGER = -1
WHOLE_NUMBER_FIELD = re.compile("Integer|Auto|Boolean|ForeignKey|OneToOne")


def read(queryset: QuerySet[Any], *fields: str, **renamed: str) -> pd.DataFrame:
    """Plain text and number columns as a frame; `name="lookup"` renames one."""
    columns = [*fields, *renamed]
    try:
        sql, parameters = queryset.values_list(*fields, *renamed.values()).query.sql_with_params()
    except EmptyResultSet:
        return pd.DataFrame.from_records([], columns=columns)
    with connection.cursor() as cursor:
        cursor.execute(sql, parameters)
        return pd.DataFrame.from_records(cursor.fetchall(), columns=columns)


class _Joined(Aggregate):
    """All values of a column as one text, with commas between them."""

    function = "GROUP_CONCAT"
    output_field = TextField()

    def as_postgresql(self, compiler: Any, connection: Any) -> Any:
        return self.as_sql(compiler, connection, template="STRING_AGG((%(expressions)s)::text, ',')")


def read_integers(queryset: QuerySet[Any], *fields: str, **computed: Expression) -> pd.DataFrame:
    """Columns of whole numbers that are not negative, in no particular order of rows, with NULL as NULL_INTEGER.

    The database joins each column into one text, so Python makes no object for each cell: several times as fast as `read`.
    """
    columns = {field: F(field) for field in fields} | computed
    joined = queryset.aggregate(
        **{
            f"joined_{name}": _Joined(Coalesce(column, NULL_INTEGER, output_field=IntegerField()))
            for name, column in columns.items()
        }
    )
    return pd.DataFrame({name: np.fromstring(joined[f"joined_{name}"] or "", np.int64, sep=",") for name in columns})


def flag(field: str) -> Expression:
    """A boolean column as 0 or 1, for `read_integers`."""
    return Cast(field, IntegerField())


def insert(model: type[Model], frame: pd.DataFrame, alias: str = "default") -> None:
    """Add a frame whose columns are the table's. A missing value becomes NULL, or empty text in a text column."""
    if frame.empty:
        return
    database = connections[alias]
    kinds = {field.column: field.get_internal_type() for field in model._meta.concrete_fields}
    with_default = [field.column for field in model._meta.concrete_fields if field.has_db_default()]
    frame = frame.drop(columns=[name for name in with_default if name in frame and frame[name].isna().all()])
    text_columns = [name for name in frame if kinds[name] in ("TextField", "CharField")]
    whole_columns = [name for name in frame if WHOLE_NUMBER_FIELD.search(kinds[name])]
    frame = frame.astype(dict.fromkeys(whole_columns, "Int64") | dict.fromkeys(text_columns, object))
    frame = frame.fillna(dict.fromkeys(text_columns, ""))
    frame = frame.dropna(axis="columns", how="all")  # a column that is left out is NULL
    target = f"{_quoted([model._meta.db_table])} ({_quoted(frame.columns)})"
    for start in range(0, len(frame), BATCH):
        batch = frame.iloc[start : start + BATCH]
        if database.vendor == "postgresql":
            _copy_rows(database, target, batch, text_columns)
        else:
            _insert_rows(database, target, batch)


def _quoted(names: Sequence[str]) -> str:
    return ", ".join(map(connection.ops.quote_name, names))


def _copy_rows(database: BaseDatabaseWrapper, target: str, rows: pd.DataFrame, text_columns: list[str]) -> None:
    empty_is_text = f", FORCE_NOT_NULL ({_quoted(text_columns)})" if text_columns else ""
    # With both characters ending a line, a value that holds either of them is quoted.
    data = io.StringIO(rows.to_csv(index=False, header=False, lineterminator="\r\n"))
    with database.cursor() as cursor, database.wrap_database_errors:
        cursor.copy_expert(f"COPY {target} FROM STDIN WITH (FORMAT csv{empty_is_text})", data)


def _insert_rows(database: BaseDatabaseWrapper, target: str, rows: pd.DataFrame) -> None:
    """As many rows to a statement as SQLite takes. It stores NaN as NULL, which its driver binds far faster than None."""
    values = np.column_stack([rows[name].to_numpy(dtype=object, na_value=np.nan) for name in rows])
    one_row = f"({', '.join(['%s'] * rows.shape[1])})"
    at_a_time = SQLITE_PARAMETERS // rows.shape[1]
    in_full_statements = len(rows) - len(rows) % at_a_time
    with database.cursor() as cursor:
        for part, count in [(values[:in_full_statements], at_a_time), (values[in_full_statements:], 1)]:
            statement = f"INSERT INTO {target} VALUES {', '.join([one_row] * count)}"
            cursor.executemany(statement, part.reshape(-1, count * rows.shape[1]).tolist())


def update(model: type[Model], frame: pd.DataFrame) -> None:
    """Rewrite whole rows of text and numbers in place, by `id`; for rows that others refer to."""
    rows = [model(**row) for row in frame.fillna("").to_dict("records")]
    save(model, rows, [name for name in frame if name != "id"])


def save(model: type[Model], rows: Sequence[Any], fields: list[str]) -> None:
    """Those fields of stored instances. Django's `bulk_update` takes a time that grows with the square of the rows."""
    database = connections["default"]
    if database.vendor == "postgresql":
        model._default_manager.bulk_create(
            rows, UPDATE_BATCH, update_conflicts=True, unique_fields=["id"], update_fields=fields
        )
        return
    # SQLite runs in this process, so a statement for each row costs less than Django takes to write a large one.
    saved = [field for field in model._meta.concrete_fields if field.attname in fields]
    assignments = ", ".join(f"{_quoted([str(field.column)])} = %s" for field in saved)
    values = [
        [*(field.get_db_prep_save(getattr(row, field.attname), database) for field in saved), row.id] for row in rows
    ]
    with database.cursor() as cursor:
        cursor.executemany(f"UPDATE {_quoted([model._meta.db_table])} SET {assignments} WHERE id = %s", values)


def delete(model: type[Model], ids: Sequence[int]) -> None:
    """Delete without cascading; foreign keys are checked when the transaction commits."""
    with connection.cursor() as cursor:
        for start in range(0, len(ids), BATCH):
            listed = ",".join(str(int(row_id)) for row_id in ids[start : start + BATCH])
            cursor.execute(f"DELETE FROM {_quoted([model._meta.db_table])} WHERE id IN ({listed})")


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
