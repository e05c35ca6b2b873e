"""Before merging: leave out the rows that are not ours or cannot be read, and say so."""

import pandas as pd

from admissions.imports import checks
from admissions.imports.merge import Incoming
from admissions.imports.reading import SEATS
from admissions.imports.register import Register
from admissions.imports.report import Report
from admissions.imports.state import State, numbers


def check_schoolless(report: Report, frames: dict[str, pd.DataFrame]) -> None:
    """A department with no school must be known as ours, or an unrecognised header would make every rival ours."""
    known = {
        n
        for name, rows in frames.items()
        for n in rows["department_id"][~rows["schoolless"] | (name == "quotas")].unique()
    }
    for rows in (frames["choices"], frames["placements"]):
        unknown = (
            rows["schoolless"]
            & rows["problem"].isna()
            & (rows["department_id"] < 0)
            & ~rows["department_id"].isin(known)
        )
        report.add_rows("not_our_department", rows[unknown], "department")


def sound(report: Report, rows: pd.DataFrame, keys: list[str], values: list[str]) -> pd.DataFrame:
    """Rows about departments, without those that cannot be read or that contradict each other."""
    report.add_cell_problems(rows)
    rows = rows[rows["problem"].isna()]
    clashing = checks.disagreeing(rows, keys, values)
    report.add_rows("different_values", clashing, "department")
    return rows.drop(clashing.index)


def our_rows(report: Report, register: Register, incoming: Incoming, before: State) -> tuple[Incoming, set[str]]:
    """Leave out other people and other universities' quotas, and name the applicants who have an unreadable row."""
    (choices, placements, quotas), own = incoming, register.own_ids()
    stored, with_quota = numbers(before["applicants"]), before["quotas"].index.unique("department_id")
    maybe_ours = choices["department_id"].isin([*own, 0]) | choices["problem"].isin(
        ["no_department", "no_school", "extra_cells"]
    )
    maybe_ours |= choices["whole"] & choices["problem"].notna()
    ours = {*stored, *choices["number"][maybe_ours].dropna().unique()}
    strangers = {*choices["number"].dropna().unique(), *placements["number"].dropna()} - ours
    choices = choices[~choices["number"].isin(strangers) & (choices["number"].notna() | choices["problem"].notna())]
    placements = placements[~placements["number"].isin(strangers)]
    if strangers and choices.empty and placements.empty and register.ours:
        report.add("nobody", register.ours.name)
    elif strangers:
        report.add("not_ours", len(strangers))

    unreadable = pd.concat(
        [
            rows.loc[rows["problem"].notna(), ["number", "source", "row", "problem", "value"]]
            for rows in (choices, placements)
        ]
    )
    report.add_cell_problems(unreadable)
    if others := (~quotas["department_id"].isin([*own, 0])).sum():
        report.add("other_quotas", others)
    quotas = quotas[quotas["department_id"].isin([*own, 0])]
    known = quotas["department_id"].isin([*with_quota, *quotas["department_id"][quotas["quota"].notna()]])
    quotas = quotas.assign(problem=quotas["problem"].mask(quotas["problem"].isna() & ~known, "no_quota"))
    choices, placements = (rows[rows["problem"].isna()] for rows in (choices, placements))
    return Incoming(choices, placements, sound(report, quotas, ["department_id"], list(SEATS))), set(
        unreadable["number"].dropna()
    )
