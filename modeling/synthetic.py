"""A seeded, synthetic market in Taiwan's shape, for the demo, the tests and the benchmarks.

Students have an ability, a home town and a taste for some fields; committees see merit with noise; a central round
places each student in the offer that they like best. Every school and person is invented.
"""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

OURS = "晴川大學"


class City(NamedTuple):
    share_of_students: float
    distance_from_north: float


class School(NamedTuple):
    city: str
    prestige: float
    sector: str
    kind: str


class Field(NamedTuple):
    college: str
    domain: str
    subjects: str  # separated by spaces


CITIES = {
    "臺北市": City(0.2, 0),
    "新北市": City(0.2, 0.2),
    "桃園市": City(0.12, 0.5),
    "臺中市": City(0.2, 1.6),
    "臺南市": City(0.12, 3),
    "高雄市": City(0.16, 3.5),
}
SCHOOLS = {
    OURS: School("新北市", 0.0, "private", "general"),
    "國立雲嶺大學": School("臺北市", 1.3, "public", "general"),
    "國立澄湖大學": School("臺中市", 0.9, "public", "general"),
    "國立南汐大學": School("高雄市", 0.6, "public", "general"),
    "松濤大學": School("臺北市", 0.3, "private", "general"),
    "望岳大學": School("桃園市", 0.0, "private", "general"),
    "青禾大學": School("臺中市", 0.1, "private", "general"),
    "曉風大學": School("臺南市", -0.5, "private", "general"),
    "白鷺大學": School("新北市", -0.6, "private", "general"),
    "國立星橋科技大學": School("臺南市", 0.4, "public", "vocational"),
    "遠帆科技大學": School("桃園市", -0.7, "private", "vocational"),
}
# By subdomain.
FIELDS = {
    "022": Field("文學院", "藝術及人文", "中國文學 歷史 哲學"),
    "023": Field("外語學院", "藝術及人文", "英文 日本語文 法國語文 德國語文"),
    "031": Field("社會科學院", "社會科學、新聞學及圖書資訊", "經濟 政治 心理 社會"),
    "032": Field("傳播學院", "社會科學、新聞學及圖書資訊", "新聞 大眾傳播 圖書資訊"),
    "041": Field("管理學院", "商業、管理及法律", "企業管理 會計 財務金融 國際貿易 行銷 保險"),
    "042": Field("法學院", "商業、管理及法律", "法律 財經法律"),
    "053": Field("理學院", "自然科學、數學及統計", "物理 化學"),
    "054": Field("理學院", "自然科學、數學及統計", "數學 統計"),
    "061": Field("工學院", "資訊通訊科技", "資訊工程 資訊管理 人工智慧"),
    "071": Field("工學院", "工程、製造及營建", "電機工程 機械工程 化學工程 環境工程 航太工程"),
}
SURNAMES, GIVEN_NAMES = "陳林黃張李王吳劉蔡楊", "安宇晴恩翔瑜涵哲婷睿"

CONSIDERED = 24  # programmes that a student looks at
MOST_CHOICES = 7
CHANCE_OF_ANOTHER_CHOICE = 0.7
MEAN_LIST_LENGTH = 5.6
APPLICANTS_PER_SEAT = 7.0
LISTED_PER_SEAT = 3  # the accepted and the wait list together
PRESTIGE_DRIFT = 0.06  # a year
MERIT_NOISE = 0.8
# What taste is made of: one's own field, and the spread of the dislike of distance and of the likings for a school
# and for a programme.
OWN_FIELD, DISTANCE_DISLIKE, SCHOOL_TASTE, PROGRAMME_TASTE = 1.2, 0.35, 0.8, 0.5
OUT_OF_REACH = 0.9  # how much a gap between prestige and ability puts somebody off applying
PRESTIGE_PULL = 1.6  # how much prestige counts when choosing between offers
CHOICE_COLUMNS = ["year", "applicant", "name", "location", "institution", "department"]
RESULT_COLUMNS = ["decision", "position", "offered", "enrolled"]


@dataclass(frozen=True)
class Size:
    departments: int = 34
    applications: int = 8000
    years: int = 5

    def scaled(self, applicants: float = 1, departments: float = 1) -> "Size":
        """More applicants for each department, or more departments of the same size."""
        return Size(
            round(self.departments * departments), round(self.applications * applicants * departments), self.years
        )


@dataclass(frozen=True)
class Files:
    """The three plain layouts, and what no office knows.

    `truth` has, for each choice, the applicant's `standing` in the committee's full order and whether they `would` have
    enrolled if offered the seat.
    """

    choices: pd.DataFrame
    quotas: pd.DataFrame
    programmes: pd.DataFrame
    truth: pd.DataFrame

    def write(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        for year, choices in self.choices.groupby("year"):
            choices.to_csv(folder / f"choices_{year}.csv", index=False)
        self.quotas.to_csv(folder / "quotas.csv", index=False)
        self.programmes.to_csv(folder / "programmes.csv", index=False)

    def undecided(self) -> "Files":
        """The same, with the last year as it stands in April: lists and quotas only."""
        choices, quotas = self.choices.copy(), self.quotas.copy()
        last = choices["year"].max()
        choices.loc[choices["year"] == last, RESULT_COLUMNS] = None
        quotas.loc[quotas["year"] == last, "last_reached"] = None
        return replace(self, choices=choices, quotas=quotas)


def simulate(size: Size, last_year: int = 2026, seed: int = 0) -> Files:
    rng = np.random.default_rng(seed)
    programmes = _invent_programmes(size, rng)
    students = round(size.applications * len(SCHOOLS) / MEAN_LIST_LENGTH)
    choices, quotas = [], []
    seats = None
    for year in range(last_year - size.years + 1, last_year + 1):
        programmes["prestige"] += rng.normal(0, PRESTIGE_DRIFT, len(programmes))
        lists = _apply(programmes, students, rng)
        if seats is None:  # the first year's demand sets the quotas for good
            demand = np.bincount(lists["programme"], minlength=len(programmes))
            seats = np.ceil(demand / APPLICANTS_PER_SEAT).clip(2).astype(int)
        lists, depths = _place(_decide(lists, seats, rng), seats)
        choices.append(_as_our_choices(lists, programmes, year, rng))
        every_quota = programmes[["institution", "department"]].assign(
            year=year,
            quota=seats,
            waitlist=(LISTED_PER_SEAT - 1) * seats,
            last_reached=pd.array((depths - seats).clip(0), dtype="Int64"),
        )
        quotas.append(every_quota[every_quota["institution"] == OURS])
    everything = pd.concat(choices, ignore_index=True)
    return Files(
        choices=everything[CHOICE_COLUMNS + RESULT_COLUMNS],
        quotas=pd.concat(quotas, ignore_index=True),
        programmes=programmes.drop(columns=["prestige", "field", "distance_from_north"]),
        truth=everything[["year", "applicant", "institution", "department", "standing", "would"]],
    )


def _invent_programmes(size: Size, rng: np.random.Generator) -> pd.DataFrame:
    """Every school has the same subjects, spread over the fields; with more departments than subjects, in tracks."""
    subjects = [(subdomain, subject) for subdomain, field in FIELDS.items() for subject in field.subjects.split()]
    picks = np.linspace(0, len(subjects), size.departments, endpoint=False).astype(int)
    rows = []
    for name, school in SCHOOLS.items():
        for index, pick in enumerate(picks):
            subdomain, subject = subjects[pick]
            track = f"第{index - picks.searchsorted(pick) + 1}組" if size.departments > len(subjects) else ""
            rows.append(
                {
                    "institution": name,
                    "department": f"{subject}學系{track}",
                    "college": FIELDS[subdomain].college,
                    "domain": FIELDS[subdomain].domain,
                    "subdomain": subdomain,
                    "city": school.city,
                    "sector": school.sector,
                    "kind": school.kind,
                    "prestige": school.prestige + rng.normal(0, 0.25),
                    "field": list(FIELDS).index(subdomain),
                    "distance_from_north": CITIES[school.city].distance_from_north,
                }
            )
    return pd.DataFrame(rows)


def _apply(programmes: pd.DataFrame, students: int, rng: np.random.Generator) -> pd.DataFrame:
    """Each student looks at a few programmes, mostly near one field, and lists those that suit and are in reach.

    A row for each choice. Its `liking` is above zero if the student prefers it to going nowhere on the list.
    """
    shares, distances = np.array(list(CITIES.values())).T
    home = rng.choice(len(CITIES), students, p=shares)
    ability = rng.normal(size=students)
    field, prestige = programmes["field"].to_numpy(), programmes["prestige"].to_numpy()

    # `considered`, and the arrays made from it, have a row for each student and a column for each programme looked at.
    by_field, total = np.argsort(field, kind="stable"), len(programmes)
    centre = rng.integers(total, size=(students, 1))
    considered = by_field[(centre + rng.laplace(0, total / 14, (students, CONSIDERED)).astype(int)) % total]
    considered.sort(axis=1)
    distance = np.abs(programmes["distance_from_north"].to_numpy()[considered] - distances[home, None])
    school = pd.factorize(programmes["institution"])[0][considered]
    taste = (
        OWN_FIELD * (field[considered] == field[by_field[centre]])
        - rng.exponential(DISTANCE_DISLIKE, (students, 1)) * distance
        + np.take_along_axis(rng.normal(0, SCHOOL_TASTE, (students, len(SCHOOLS))), school, axis=1)
        + rng.gumbel(0, PROGRAMME_TASTE, considered.shape)
    )
    appeal = taste - OUT_OF_REACH * np.abs(prestige[considered] - 0.2 - 0.5 * ability[:, None])
    appeal[:, 1:][considered[:, 1:] == considered[:, :-1]] = -np.inf  # looked at twice

    preference = (-appeal).argsort(axis=1).argsort(axis=1)
    further_choices = rng.binomial(MOST_CHOICES - 1, CHANCE_OF_ANOTHER_CHOICE, (students, 1))
    student, column = np.nonzero((preference <= further_choices) & np.isfinite(appeal))
    programme = considered[student, column]
    other_plans = rng.normal(-0.3 + 0.6 * ability, 0.9)  # the abler have better ones
    liking = taste[student, column] + PRESTIGE_PULL * prestige[programme] - other_plans[student]
    return pd.DataFrame(
        {
            "student": student,
            "programme": programme,
            "home": home[student],
            "ability": ability[student],
            "liking": liking,
        }
    )


def _decide(lists: pd.DataFrame, seats: np.ndarray, rng: np.random.Generator) -> pd.DataFrame:
    merit = lists["ability"] + rng.normal(0, MERIT_NOISE, len(lists))
    standing = merit.groupby(lists["programme"]).rank(ascending=False, method="first").astype(int)
    quota = seats[lists["programme"]]
    accepted, listed = standing <= quota, standing <= LISTED_PER_SEAT * quota
    decision = np.select([accepted, listed], ["accepted", "waitlisted"], "rejected")
    position = standing.where(accepted, standing - quota).where(listed)
    return lists.assign(standing=standing, decision=decision, position=position.astype("Int64"))


def _place(lists: pd.DataFrame, seats: np.ndarray) -> tuple[pd.DataFrame, np.ndarray]:
    """The lists with their outcomes, and how deep each programme's went.

    Deferred acceptance: everybody takes their best offer, and each programme that is over its quota cuts its list.
    """
    lists = lists.sort_values(["student", "liking"], ascending=[True, False], ignore_index=True)
    student, programme, standing = (lists[name].to_numpy() for name in ("student", "programme", "standing"))
    is_wanted = lists["liking"].to_numpy() > 0
    depths = LISTED_PER_SEAT * seats
    while True:
        offered = standing <= depths[programme]
        options = np.flatnonzero(offered & is_wanted)
        taken = options[np.diff(student[options], prepend=-1) > 0]  # each student's first
        takers = np.bincount(programme[taken], minlength=len(seats))
        if (takers <= seats).all():
            break
        queues = taken[np.lexsort((standing[taken], programme[taken]))]
        last_seated = takers.cumsum() - takers + seats - 1
        is_full = takers >= seats
        depths[is_full] = standing[queues[last_seated[is_full]]]

    enrolled = np.isin(np.arange(len(lists)), taken)
    liking_of_placement = lists["liking"].where(enrolled, 0).groupby(student).transform("max")
    lists = lists.assign(
        would=is_wanted & (lists["liking"] >= liking_of_placement),
        offered=pd.array(offered, dtype="Int64"),
        enrolled=pd.array(enrolled, dtype="Int64"),
    )
    return lists, depths


def _as_our_choices(lists: pd.DataFrame, programmes: pd.DataFrame, year: int, rng: np.random.Generator) -> pd.DataFrame:
    """The whole lists of those who applied to us, with names and exam numbers."""
    lists = lists.join(programmes[["institution", "department"]], on="programme")
    lists = lists[(lists["institution"] == OURS).groupby(lists["student"]).transform("any")]
    lists = lists.sort_values(["student", "programme"])  # the student's own order stays secret
    students = lists["student"].max() + 1
    masked_surnames = rng.choice([f"{surname}○" for surname in SURNAMES], students)
    names = np.char.add(masked_surnames, rng.choice(list(GIVEN_NAMES), students))
    return lists.assign(
        year=year,
        applicant=(lists["student"] + year % 100 * 10_000_000).astype(str),
        name=names[lists["student"]],
        location=np.array(list(CITIES))[lists["home"]],
    )
