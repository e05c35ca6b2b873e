"""Rivals of one department (departments, our own included) or of the university (schools), year by year."""

import pandas as pd
from msgspec import Struct, field

from admissions.catalogue.labels import full_names
from admissions.catalogue.links import current_schools
from admissions.models import Site, Year
from admissions.runs.market import load_market
from admissions.storage.memos import remembered_part
from modeling.rivals import Competition, count_competition, win_rate_interval

UNIVERSITY = "university"
RIVALS_FOLLOWED = 5
DECIMALS = 4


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
    """The last year's shared applicants, with all years' wins and losses and a 90% interval for the win rate."""

    low: float | None
    high: float | None


class RivalYear(RivalCounts, frozen=True):
    """One rival in one year."""

    year: int


class RivalsReport(Struct, frozen=True):
    """`rivals` come largest first, and `years` follows the first few. The `unplaced` declined and went nowhere known."""

    first_year: int
    unplaced: int
    rivals: tuple[Rival, ...]
    years: tuple[RivalYear, ...]


def rivals_report(last_year: int, department_id: int | None = None) -> RivalsReport | None:
    """Up to `last_year`; None if there are no applicants in that year, or no rivals in any."""
    by_year = {
        year.year: competition
        for year in Year.objects.filter(year__lte=last_year).order_by("year")
        if (competition := competition_in(year, department_id))
    }
    if last_year not in by_year or not any(competition.rivals for competition in by_year.values()):
        return None
    totals = _totals(by_year, last_year)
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
        Rival(*counts(row.Index, last_year, row.shared, row.won, row.lost), _rounded(row.low), _rounded(row.high))
        for row in totals.itertuples()
    )
    years = tuple(
        RivalYear(*counts(rival_id, year, rival.shared, rival.won, rival.lost), year)
        for rival_id in totals.index[:RIVALS_FOLLOWED].tolist()
        for year, competition in by_year.items()
        for rival in competition.rivals
        if rival.rival_id == rival_id
    )
    unplaced = sum(competition.declined for competition in by_year.values()) - int(totals["lost"].sum())
    return RivalsReport(min(by_year), max(unplaced, 0), rivals, years)


def _rounded(value: float) -> float | None:
    return None if pd.isna(value) else round(value, DECIMALS)


def _totals(by_year: dict[int, Competition], last_year: int) -> pd.DataFrame:
    """By rival's id, largest first: `shared` in the last year, `won` and `lost` in all, and the interval `low` to `high`."""
    rows = [
        (rival.rival_id, rival.shared if year == last_year else 0, rival.won, rival.lost)
        for year, competition in by_year.items()
        for rival in competition.rivals
    ]
    totals = pd.DataFrame(rows, columns=["rival_id", "shared", "won", "lost"]).groupby("rival_id").sum()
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
    market = load_market(year, first_year=year)
    choices = market.choices.assign(ours=market.trait("ours"))
    by_department = count_competition(choices.assign(competitor=choices["department"]))
    counted = {str(department_id): competition for department_id, competition in by_department.items()}

    # A school has made an offer, or been chosen, if any of its departments has.
    school_ids = {school.key: school.id for school in current_schools().values()}
    choices["competitor"] = market.departments["institution"].map(school_ids).to_numpy()[market.department_rows]
    schools = choices.groupby(["applicant", "competitor"], as_index=False)[["offered", "enrolled", "ours"]].max()
    for our_school in count_competition(schools).values():
        counted[UNIVERSITY] = our_school
    return counted
