"""Tables with a row for each department: quotas, the office's own catalogue, and the Ministry's."""

import re

import numpy as np
import pandas as pd

from admissions.catalogue import taiwan
from admissions.catalogue.names import key
from admissions.catalogue.traits import FORMER_SUBDOMAIN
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
QUOTA_READERS: dict[str, CellReader] = {
    "quota": cells.count,
    "waitlist": cells.count,
    "last_reached": decisions.last_reached,
}
NOT_A_PART = re.compile(r"[-—無]?|不限|不拘|不分|全部|合計")
BACHELORS_DEGREE = re.compile("學士|四技")


def read_quotas(table: Table, year: int | None) -> pd.DataFrame:
    table.mark_extra_cells()
    names = read_department_names(table)
    counts = {column: table.read_column(column, read) for column, read in QUOTA_READERS.items()}
    years = read_years(table, year)
    # Beside 招生名額, a column headed 外加名額 may hold that quota's size instead of its name.
    pools = table.read_column("pool", lambda cell: None if _is_a_count(cell) else decisions.pool(cell))
    extra_seats = table.read_column("pool", lambda cell: cells.count(cell) or None if _is_a_count(cell) else None)
    quotas = records.QUOTAS.conform(table.records(year=years, pool=pools, **names, **counts))
    extra = quotas.assign(pool=decisions.UNNAMED_EXTRA_POOL, quota=extra_seats, waitlist=None, last_reached=None)
    parts = pd.Series(
        list(map(_name_of_part, *table.columns["split"], strict=True)) if "split" in table else "", quotas.index
    )
    both = [quotas, records.QUOTAS.conform(extra[pd.notna(extra_seats)])]
    return pd.concat([_with_parts_added_up(rows, parts[rows.index]) for rows in both], ignore_index=True)


def _name_of_part(*split_cells: str) -> str:
    return " ".join(key(cell) for cell in split_cells if not NOT_A_PART.fullmatch(cells.tidy(cell)))


def _with_parts_added_up(quotas: pd.DataFrame, parts: pd.Series) -> pd.DataFrame:
    """A quota that is split by sex or instrument is one quota. A row for the whole, if there is one too, must agree."""
    rows = quotas.assign(part=parts)[(parts != "") & quotas["problem"].isna()]
    if rows.empty:
        return quotas
    same_list = ["year", "institution", "department", "pool"]
    by_list = rows.drop_duplicates([*same_list, "part", *QUOTA_READERS]).groupby(same_list, dropna=False)
    sums = (
        by_list[["quota", "waitlist"]]
        .transform("sum", min_count=1)
        .assign(last_reached=by_list["last_reached"].transform("max"))
    )
    is_repeated = by_list["part"].transform(lambda named: named.duplicated().any()).astype(bool)
    added_up = rows.loc[sums.index, quotas.columns]
    added_up.update(sums[~is_repeated])  # two numbers for one part stay as they are, to be found to disagree
    return pd.concat([quotas.drop(rows.index), added_up])


def _is_a_count(cell: str) -> bool:
    return cells.plain(cell)[:1].isdigit()


def read_programmes(table: Table, year: int | None) -> pd.DataFrame:
    table.mark_extra_cells()
    names = read_department_names(table)
    traits = _read_traits(table)
    years = read_years(table, year) if "code" in table else np.full(table.row_count, None)  # only codes need one
    return records.PROGRAMMES.conform(table.records(year=years, **names, **traits))


def read_ministry_table(table: Table) -> pd.DataFrame:
    """A record for each department. The table has a row for each degree level; the bachelor's speaks for the rest."""
    traits = _read_traits(table)
    traits["subdomain"] = table.read_column("field_code", cells.subdomain_of_code)
    traits["domain"] = np.array([taiwan.domain_of(code) if code else None for code in traits["subdomain"]], object)
    traits[FORMER_SUBDOMAIN] = table.read_column("field_code", cells.former_subdomain_of_code)
    if "school_code" in table:
        traits["sector"] = table.read_column("school_code", cells.sector_of_code)
    other_degree = table.read_column("degree", lambda cell: not BACHELORS_DEGREE.search(cell))
    names = read_department_names(table)

    programmes = table.records(**names, **traits, other_degree=other_degree, year=np.full(table.row_count, None))
    bachelors_first = programmes.sort_values(["other_degree", "subdomain", "city"])
    is_first = ~bachelors_first.duplicated(["institution", "department"])
    must_be_reported = bachelors_first["problem"].notna()
    return records.PROGRAMMES.conform(bachelors_first[is_first | must_be_reported])


def _read_traits(table: Table) -> Columns:
    traits = {trait: table.read_column(trait, read) for trait, read in TRAIT_READERS.items()}
    return traits | {FORMER_SUBDOMAIN: np.full(table.row_count, None)}
