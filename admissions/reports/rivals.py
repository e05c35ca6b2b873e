"""Rivals of one department (departments, our own included) or of the university (schools), year by year."""

import pandas as pd
from msgspec import Struct, field
from msgspec.structs import astuple

from admissions.catalogue.labels import full_names
from admissions.catalogue.links import ancestors_of, current_schools, heirs_in
from admissions.models import Site, Year
from admissions.runs.market import load_record
from admissions.storage.memos import remembered_part
from modeling.known import what_is_known
from modeling.market import REGULAR_POOL
from modeling.rivals import Competition, HeadToHead, count_competition, win_rate_interval

UNIVERSITY = "university"
RIVALS_FOLLOWED = 5
DECIMALS = 4
WHAT_LISTS_SHOW = ("shows_destinations", "shows_contests")


class RivalCounts(Struct, frozen=True):
    """Applicants `shared` with a rival, and their `share` of ours. Those `won` and `lost` had both offers."""

    name: str = field(name="rival")
    shared: int
    share: float
    won: int
    lost: int
    win_rate: float | None

    @property
    def contests(self) -> int:
        return self.won + self.lost


class Rival(RivalCounts, frozen=True):
    """The last year's shared applicants, with all years' wins and losses and a 90% interval for the win rate.

    Those who `went_there` had our offer and were placed with the rival, whether or not its offer is on record.
    """

    low: float | None
    high: float | None
    went_there: int


class RivalYear(RivalCounts, frozen=True):
    """One rival in one year."""

    year: int


class RivalsReport(Struct, frozen=True):
    """`rivals` come largest first, and `years` follows the first few. The `unplaced` declined and went nowhere known.

    Wins and losses are those of the `contest_years`, whose records show both sides' offers and all placements. Where
    people went is from the `destination_years`, whose records show at least the placements.
    """

    first_year: int
    contest_years: tuple[int, ...]
    destination_years: tuple[int, ...]
    unplaced: int
    rivals: tuple[Rival, ...]
    years: tuple[RivalYear, ...]


def rivals_report(last_year: int, department_id: int | None = None) -> RivalsReport | None:
    """Up to `last_year`; None if there are no applicants in that year, or no rivals in any."""
    by_year = _competitions(last_year, department_id)
    if last_year not in by_year or not any(competition.rivals for competition in by_year.values()):
        return None
    rows = [(year, *astuple(rival)) for year, competition in by_year.items() for rival in competition.rivals]
    counted = pd.DataFrame(rows, columns=["year", *HeadToHead.__struct_fields__])
    if department_id:
        counted["rival_id"] = counted["rival_id"].map(heirs_in(last_year)).fillna(counted["rival_id"]).astype(int)
        counted = counted[counted["rival_id"] != department_id]
    counted = counted.groupby(["rival_id", "year"], as_index=False).sum()
    totals = _totals(counted, last_year)
    if department_id:
        names = full_names(totals.index)
    else:
        names = {school_id: school.name for school_id, school in current_schools().items()}

    def counts(
        rival_id: int, year: int, shared: int, won: int, lost: int
    ) -> tuple[str, int, float, int, int, float | None]:
        """The fields of RivalCounts."""
        share = round(shared / by_year[year].applicants, DECIMALS)
        return names[rival_id], shared, share, won, lost, round(won / (won + lost), DECIMALS) if won + lost else None

    rivals = tuple(
        Rival(
            *counts(row.Index, last_year, row.shared, row.won, row.lost),
            low=_rounded(row.low),
            high=_rounded(row.high),
            went_there=row.went_there,
        )
        for row in totals.itertuples()
    )
    years = tuple(
        RivalYear(*counts(rival_id, row.year, row.shared, row.won, row.lost), row.year)
        for rival_id in totals.index[:RIVALS_FOLLOWED].tolist()
        for row in counted[counted["rival_id"] == rival_id].itertuples()
    )
    in_year = counted.groupby("year").sum()
    contest_years = tuple(in_year.index[in_year["won"] + in_year["lost"] > 0].tolist())
    destination_years = tuple(in_year.index[in_year["went_there"] > 0].tolist())
    unplaced = sum(competition.declined for competition in by_year.values()) - int(totals["went_there"].sum())
    return RivalsReport(min(by_year), contest_years, destination_years, max(unplaced, 0), rivals, years)


def _competitions(last_year: int, department_id: int | None) -> dict[int, Competition]:
    """By year. In a year before a department began, those that it continues stand for it together."""
    predecessor_ids = ancestors_of(department_id) if department_id else []
    by_year = {}
    for year in Year.objects.filter(year__lte=last_year).order_by("year"):
        if competition := competition_in(year, department_id):
            by_year[year.year] = competition
            continue
        parts = [part for each in predecessor_ids if (part := competition_in(year, each))]
        if parts and year.year < last_year:
            rivals = tuple(rival for part in parts for rival in part.rivals)
            applicants, declined = sum(part.applicants for part in parts), sum(part.declined for part in parts)
            by_year[year.year] = Competition(applicants, declined, rivals)
    return by_year


def _rounded(value: float) -> float | None:
    return None if pd.isna(value) else round(value, DECIMALS)


def _totals(counted: pd.DataFrame, last_year: int) -> pd.DataFrame:
    """By rival's id, largest first: `shared` in the last year, the rest in all, and the interval `low` to `high`."""
    counted = counted.assign(shared=counted["shared"].where(counted["year"] == last_year, 0))
    totals = counted.drop(columns="year").groupby("rival_id").sum()
    totals = totals[totals.any(axis=1)].sort_values(["shared", "lost"], ascending=False, kind="stable")
    low, high = win_rate_interval(totals["won"], totals["lost"])
    return totals.assign(low=low, high=high)


def competition_in(year: Year, department_id: int | None = None) -> Competition | None:
    """A department's, or the university's. A year's are all counted together, and remembered."""
    return remembered_part(
        f"rivals {year.year}",
        part=str(department_id or UNIVERSITY),
        made_from=(year.revision, Site.get().catalogue_revision),
        work=lambda: _count_year(year.year),
        shape=Competition,
    )


def _count_year(year: int) -> dict[str, Competition]:
    known = what_is_known(load_record(year, first_year=year).market)
    market = known.market
    regular = [each for each in known.lists if each.pool == REGULAR_POOL]
    shown = {name: [each.department_id for each in regular if getattr(each, name)] for name in WHAT_LISTS_SHOW}
    choices = market.choices.assign(
        ours=market.trait("ours"), **{name: market.choices["department"].isin(ids) for name, ids in shown.items()}
    )
    by_department = count_competition(choices.assign(competitor=choices["department"]))
    counted = {str(department_id): competition for department_id, competition in by_department.items()}

    # A school has made an offer, or been chosen, if any of its departments has.
    school_ids = {school.key: school.id for school in current_schools().values()}
    choices["competitor"] = market.departments["institution"].map(school_ids).to_numpy()[market.department_rows]
    schools = choices.groupby(["applicant", "competitor"], as_index=False).agg(
        dict.fromkeys(["offered", "enrolled", "ours"], "max") | dict.fromkeys(WHAT_LISTS_SHOW, "min")
    )
    for our_school in count_competition(schools).values():
        counted[UNIVERSITY] = our_school
    return counted
