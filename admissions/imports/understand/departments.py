"""Tables with a row for each department: quotas, the office's own catalogue, and the Ministry's."""

import re

import numpy as np
import pandas as pd

from admissions.catalogue import taiwan
from admissions.imports.understand import cells, decisions, records
from admissions.imports.understand.columns import Columns, read_department_names, read_years
from admissions.imports.understand.tables import CellReader, Table

TRAIT_READERS: dict[str, CellReader] = {
    "college": cells.text,
    "domain": cells.text,
    "subdomain": cells.subdomain,
    "city": cells.city,
    "sector": cells.sector,
    "kind": cells.kind,
}
BACHELORS_DEGREE = re.compile("學士|四技")


def read_quotas(table: Table, year: int | None) -> pd.DataFrame:
    table.mark_extra_cells()
    names = read_department_names(table)
    counts = {column: table.read_column(column, cells.count) for column in records.QUOTA_COLUMNS}
    years = read_years(table, year)
    # Beside 招生名額, a column headed 外加名額 may hold that quota's size instead of its name.
    pools = table.read_column("pool", lambda cell: None if _is_a_count(cell) else decisions.pool(cell))
    extra_seats = table.read_column("pool", lambda cell: cells.count(cell) or None if _is_a_count(cell) else None)
    quotas = records.QUOTAS.conform(table.records(year=years, pool=pools, **names, **counts))
    extra = quotas.assign(pool=decisions.UNNAMED_EXTRA_POOL, quota=extra_seats, waitlist=None, last_reached=None)
    return pd.concat([quotas, records.QUOTAS.conform(extra[pd.notna(extra_seats)])], ignore_index=True)


def _is_a_count(cell: str) -> bool:
    return cells.plain(cell)[:1].isdigit()


def read_programmes(table: Table) -> pd.DataFrame:
    table.mark_extra_cells()
    names = read_department_names(table)
    traits = _read_traits(table)
    return records.PROGRAMMES.conform(table.records(**names, **traits))


def read_ministry_table(table: Table) -> pd.DataFrame:
    """A record for each department. The table has a row for each degree level; the bachelor's speaks for the rest."""
    traits = _read_traits(table)
    traits["subdomain"] = table.read_column("field_code", cells.subdomain_of_code)
    traits["domain"] = np.array([taiwan.domain_of(code) if code else None for code in traits["subdomain"]], object)
    if "school_code" in table:
        traits["sector"] = table.read_column("school_code", cells.sector_of_code)
    other_degree = table.read_column("degree", lambda cell: not BACHELORS_DEGREE.search(cell))
    names = read_department_names(table)

    programmes = table.records(**names, **traits, other_degree=other_degree)
    bachelors_first = programmes.sort_values(["other_degree", "subdomain", "city"])
    is_first = ~bachelors_first.duplicated(["institution", "department"])
    must_be_reported = bachelors_first["problem"].notna()
    return records.PROGRAMMES.conform(bachelors_first[is_first | must_be_reported])


def _read_traits(table: Table) -> Columns:
    return {trait: table.read_column(trait, read) for trait, read in TRAIT_READERS.items()}
