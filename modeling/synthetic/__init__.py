"""A seeded, synthetic market in Taiwan's shape, for the demo, the tests and the benchmarks.

Students have an ability, a home town and a taste for some fields. Some stay away; committees see the merit of the rest
with noise; a central round places each student in the offer that they like best. Every school and person is invented.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from modeling.synthetic import country
from modeling.synthetic.country import OURS
from modeling.synthetic.files import Files
from modeling.synthetic.public import PublicFiles
from modeling.synthetic.season import EXTRA_POOL, play_season

__all__ = ["OURS", "Files", "Size", "invent_quotas", "simulate", "simulate_public_files"]

OUR_SHARE = 0.108  # of all choices, as it comes out
APPLICANTS_PER_SEAT = 3.3  # before rounding the seats up
QUOTA_SPREAD = 0.2  # on a log scale: some departments have far fewer applicants for each seat
SHARES_LISTED = 0.75, 1.05  # each committee's habit is somewhere in this range
SEATS_PER_EXTRA_SEAT = 30
PRESTIGE_DRIFT = 0.06  # a year
SURNAMES, GIVEN_NAMES = "陳林黃張李王吳劉蔡楊", "安宇晴恩翔瑜涵哲婷睿"


@dataclass(frozen=True)
class Size:
    departments: int = 34
    applications: int = 8000
    years: int = 5

    def scaled(self, applicants: float = 1, departments: float = 1) -> Size:
        """More applicants for each department, or more departments of the same size."""
        return Size(
            round(self.departments * departments), round(self.applications * applicants * departments), self.years
        )


def simulate(size: Size, last_year: int = 2026, seed: int = 0) -> Files:
    """As our own office has them."""
    return Files.of(*_play_years(size, last_year, seed, everybody=False), OURS)


def simulate_public_files(size: Size, last_year: int = 2026, seed: int = 0) -> PublicFiles:
    """Of the same country."""
    entries, quotas, _catalogue = _play_years(size, last_year, seed, everybody=True)
    return PublicFiles.of(entries, quotas)


def _play_years(
    size: Size, last_year: int, seed: int, everybody: bool
) -> tuple[pd.DataFrame, pd.DataFrame, pd.DataFrame]:
    """The seasons, the quotas and the catalogue. Unless it is for `everybody`, only our own applicants are kept."""
    rng = np.random.default_rng(seed)
    programmes = country.invent_programmes(size.departments, rng)
    names = programmes[["institution", "department"]]
    students = round(size.applications / OUR_SHARE / country.MEAN_LIST_LENGTH)
    seasons, quotas_by_year = [], []
    quotas = None
    for year in range(last_year - size.years + 1, last_year + 1):
        programmes["prestige"] += rng.normal(0, PRESTIGE_DRIFT, len(programmes))
        choices = country.apply(programmes, students, rng)
        if quotas is None:  # the first year's demand sets the quotas for good
            quotas = invent_quotas(np.bincount(choices["programme"], minlength=len(programmes)), rng)
        entries = play_season(choices, quotas, rng).join(names, on="programme")
        ours = entries[entries["student"].isin(entries["student"][entries["institution"] == OURS])]
        named = _with_people(ours, year, rng)
        seasons.append(entries.assign(year=year, applicant=_exam_numbers(entries, year)) if everybody else named)
        quotas_by_year.append(quotas.join(names, on="programme").assign(year=year))
    catalogue = programmes.drop(columns=["prestige", "field", "distance_from_north"])
    return pd.concat(seasons, ignore_index=True), pd.concat(quotas_by_year), catalogue


def invent_quotas(demand: np.ndarray, rng: np.random.Generator) -> pd.DataFrame:
    """What `play_season` needs, for programmes with so many applicants. The larger ones have an extra quota too."""
    seats = np.ceil(demand / APPLICANTS_PER_SEAT * rng.lognormal(0, QUOTA_SPREAD, len(demand))).clip(2).astype(int)
    share_listed = rng.uniform(*SHARES_LISTED, len(demand))
    regular = pd.DataFrame(
        {"programme": np.arange(len(demand)), "pool": "", "quota": seats, "share_listed": share_listed}
    )
    extra = regular.assign(pool=EXTRA_POOL, quota=seats // SEATS_PER_EXTRA_SEAT)
    return pd.concat([regular, extra[extra["quota"] > 0]], ignore_index=True)


def _with_people(entries: pd.DataFrame, year: int, rng: np.random.Generator) -> pd.DataFrame:
    """With their exam numbers, names and homes."""
    students = entries["student"].max() + 1
    masked_surnames = rng.choice([f"{surname}○" for surname in SURNAMES], students)
    names = np.char.add(masked_surnames, rng.choice(list(GIVEN_NAMES), students))
    return entries.assign(
        year=year,
        applicant=_exam_numbers(entries, year),
        name=names[entries["student"]],
        location=np.array(list(country.CITIES))[entries["home"]],
    )


def _exam_numbers(entries: pd.DataFrame, year: int) -> pd.Series:
    return (entries["student"] + year % 100 * 10_000_000).astype(str)
