"""A seeded, synthetic market in Taiwan's shape, for the demo, the tests and the benchmarks.

Students have an ability, a home town and a taste for some fields; committees see merit with noise; a central round
places each student in the offer that they like best. Every school and person is invented.
"""

from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pandas as pd

OURS = "晴川大學"
# city: (share of students, distance from the north)
CITIES = {
    "臺北市": (0.2, 0),
    "新北市": (0.2, 0.2),
    "桃園市": (0.12, 0.5),
    "臺中市": (0.2, 1.6),
    "臺南市": (0.12, 3),
    "高雄市": (0.16, 3.5),
}
# school: (city, prestige, sector, kind)
SCHOOLS = {
    OURS: ("新北市", 0.0, "private", "general"),
    "國立雲嶺大學": ("臺北市", 1.3, "public", "general"),
    "國立澄湖大學": ("臺中市", 0.9, "public", "general"),
    "國立南汐大學": ("高雄市", 0.6, "public", "general"),
    "松濤大學": ("臺北市", 0.3, "private", "general"),
    "望岳大學": ("桃園市", 0.0, "private", "general"),
    "青禾大學": ("臺中市", 0.1, "private", "general"),
    "曉風大學": ("臺南市", -0.5, "private", "general"),
    "白鷺大學": ("新北市", -0.6, "private", "general"),
    "國立星橋科技大學": ("臺南市", 0.4, "public", "vocational"),
    "遠帆科技大學": ("桃園市", -0.7, "private", "vocational"),
}
# subdomain: (college, domain, subjects)
FIELDS = {
    "022": ("文學院", "藝術及人文", "中國文學 歷史 哲學"),
    "023": ("外語學院", "藝術及人文", "英文 日本語文 法國語文 德國語文"),
    "031": ("社會科學院", "社會科學、新聞學及圖書資訊", "經濟 政治 心理 社會"),
    "032": ("傳播學院", "社會科學、新聞學及圖書資訊", "新聞 大眾傳播 圖書資訊"),
    "041": ("管理學院", "商業、管理及法律", "企業管理 會計 財務金融 國際貿易 行銷 保險"),
    "042": ("法學院", "商業、管理及法律", "法律 財經法律"),
    "053": ("理學院", "自然科學、數學及統計", "物理 化學"),
    "054": ("理學院", "自然科學、數學及統計", "數學 統計"),
    "061": ("工學院", "資訊通訊科技", "資訊工程 資訊管理 人工智慧"),
    "071": ("工學院", "工程、製造及營建", "電機工程 機械工程 化學工程 環境工程 航太工程"),
}
CONSIDERED = 24
MOST_CHOICES = 7
APPLICANTS_PER_SEAT = 7.0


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
        choices.loc[choices["year"] == last, ["decision", "position", "offered", "enrolled"]] = None
        quotas.loc[quotas["year"] == last, "last_reached"] = None
        return replace(self, choices=choices, quotas=quotas)


def simulate(size: Size, last_year: int = 2026, seed: int = 0) -> Files:
    rng = np.random.default_rng(seed)
    programmes = _programmes(size, rng)
    students = round(size.applications * len(SCHOOLS) / 5.6)
    choices, quotas, seats = [], [], None
    for year in range(last_year - size.years + 1, last_year + 1):
        programmes["prestige"] += rng.normal(0, 0.06, len(programmes))
        lists = _apply(programmes, students, rng)
        if seats is None:
            demand = np.bincount(lists["programme"], minlength=len(programmes))
            seats = np.ceil(demand / APPLICANTS_PER_SEAT).clip(2).astype(int)
        lists, reached = _place(_decide(lists, seats, rng), seats)
        choices.append(_as_choices(lists, programmes, year, rng))
        table = programmes[["institution", "department"]].assign(year=year, quota=seats, waitlist=2 * seats)
        table["last_reached"] = pd.array((reached - seats).clip(0), dtype="Int64")
        quotas.append(table[table["institution"] == OURS])
    everything = pd.concat(choices, ignore_index=True)
    return Files(
        everything.drop(columns=["standing", "would"]),
        pd.concat(quotas, ignore_index=True),
        programmes.drop(columns=["prestige", "field", "km"]),
        everything[["year", "applicant", "institution", "department", "standing", "would"]],
    )


def _programmes(size: Size, rng: np.random.Generator) -> pd.DataFrame:
    subjects = [(code, name) for code, (_, _, names) in FIELDS.items() for name in names.split()]
    picks = np.linspace(0, len(subjects), size.departments, endpoint=False).astype(int)
    rows = []
    for school, (city, prestige, sector, kind) in SCHOOLS.items():
        for i, pick in enumerate(picks):
            code, subject = subjects[pick]
            track = f"第{i - picks.searchsorted(pick) + 1}組" if size.departments > len(subjects) else ""
            rows.append(
                {"institution": school, "department": f"{subject}學系{track}", "college": FIELDS[code][0]}
                | {"domain": FIELDS[code][1], "subdomain": code, "city": city, "sector": sector, "kind": kind}
                | {"prestige": prestige + rng.normal(0, 0.25), "field": list(FIELDS).index(code), "km": CITIES[city][1]}
            )
    return pd.DataFrame(rows)


def _apply(programmes: pd.DataFrame, students: int, rng: np.random.Generator) -> pd.DataFrame:
    """Each student looks at a few programmes, mostly near one field, and lists those that suit and are in reach."""
    shares, distances = np.array(list(CITIES.values())).T
    home, ability = rng.choice(len(CITIES), students, p=shares), rng.normal(size=students)
    field, prestige = programmes["field"].to_numpy(), programmes["prestige"].to_numpy()
    by_field, total = np.argsort(field, kind="stable"), len(programmes)
    centre = rng.integers(total, size=(students, 1))
    seen = by_field[(centre + rng.laplace(0, total / 14, (students, CONSIDERED)).astype(int)) % total]
    seen.sort(axis=1)
    school = pd.factorize(programmes["institution"])[0]
    taste = (
        1.2 * (field[seen] == field[by_field[centre]])
        - rng.exponential(0.35, (students, 1)) * np.abs(programmes["km"].to_numpy()[seen] - distances[home, None])
        + np.take_along_axis(rng.normal(0, 0.8, (students, len(SCHOOLS))), school[seen], axis=1)
        + rng.gumbel(0, 0.5, seen.shape)
    )
    appeal = taste - 0.9 * np.abs(prestige[seen] - 0.2 - 0.5 * ability[:, None])
    appeal[:, 1:][seen[:, 1:] == seen[:, :-1]] = -np.inf
    place = (-appeal).argsort(axis=1).argsort(axis=1)
    student, slot = np.nonzero((place <= rng.binomial(MOST_CHOICES - 1, 0.7, (students, 1))) & np.isfinite(appeal))
    programme = seen[student, slot]
    liking = taste[student, slot] + 1.6 * prestige[programme]
    return pd.DataFrame(
        {"student": student, "programme": programme, "home": home[student], "ability": ability[student]}
        | {"liking": liking - rng.normal(-0.3 + 0.6 * ability, 0.9)[student]}
    )


def _decide(lists: pd.DataFrame, seats: np.ndarray, rng: np.random.Generator) -> pd.DataFrame:
    merit = lists["ability"] + rng.normal(0, 0.8, len(lists))
    standing = merit.groupby(lists["programme"]).rank(ascending=False, method="first").astype(int)
    quota = seats[lists["programme"]]
    decision = np.select([standing <= quota, standing <= 3 * quota], ["accepted", "waitlisted"], "rejected")
    position = standing.where(standing <= quota, standing - quota).where(decision != "rejected")
    return lists.assign(standing=standing, decision=decision, position=position.astype("Int64"))


def _place(lists: pd.DataFrame, seats: np.ndarray) -> tuple[pd.DataFrame, np.ndarray]:
    """Deferred acceptance: each programme cuts its list until no more than its quota choose it."""
    lists = lists.sort_values(["student", "liking"], ascending=[True, False], ignore_index=True)
    student, programme, standing = (lists[name].to_numpy() for name in ("student", "programme", "standing"))
    wanted, reached = lists["liking"].to_numpy() > 0, 3 * seats
    while True:
        offered = standing <= reached[programme]
        open_ = np.flatnonzero(offered & wanted)
        taken = open_[np.diff(student[open_], prepend=-1) > 0]
        demand = np.bincount(programme[taken], minlength=len(seats))
        if (demand <= seats).all():
            break
        queue = taken[np.lexsort((standing[taken], programme[taken]))]
        full = demand >= seats
        reached[full] = standing[queue[(demand.cumsum() - demand + seats - 1)[full]]]
    enrolled = np.isin(np.arange(len(lists)), taken)
    lists["would"] = wanted & (lists["liking"] >= lists["liking"].where(enrolled, 0).groupby(student).transform("max"))
    return lists.assign(offered=pd.array(offered, dtype="Int64"), enrolled=pd.array(enrolled, dtype="Int64")), reached


def _as_choices(lists: pd.DataFrame, programmes: pd.DataFrame, year: int, rng: np.random.Generator) -> pd.DataFrame:
    lists = lists.join(programmes[["institution", "department"]], on="programme")
    lists = lists[(lists["institution"] == OURS).groupby(lists["student"]).transform("any")]
    lists = lists.sort_values(["student", "programme"])  # the student's own order stays secret
    students = lists["student"].max() + 1
    names = np.char.add(
        rng.choice([f"{s}○" for s in "陳林黃張李王吳劉蔡楊"], students),
        rng.choice(list("安宇晴恩翔瑜涵哲婷睿"), students),
    )
    return lists.assign(
        year=year,
        applicant=(lists["student"] + year % 100 * 10_000_000).astype(str),
        name=names[lists["student"]],
        location=np.array(list(CITIES))[lists["home"]],
    )[
        [
            "year",
            "applicant",
            "name",
            "location",
            "institution",
            "department",
            "decision",
            "position",
            "offered",
            "enrolled",
            "standing",
            "would",
        ]
    ]
