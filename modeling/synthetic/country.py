"""An invented country: its schools and programmes, and who applies where."""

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
    OURS: School("新北市", 0.3, "private", "general"),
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

CONSIDERED = 24  # programmes that a student looks at
MOST_CHOICES = 6
CHANCE_OF_ANOTHER_CHOICE = 0.38
MEAN_LIST_LENGTH = 1 + (MOST_CHOICES - 1) * CHANCE_OF_ANOTHER_CHOICE
# What taste is made of: one's own field, and the spread of the dislike of distance and of the likings for a school
# and for a programme.
OWN_FIELD, DISTANCE_DISLIKE, SCHOOL_TASTE, PROGRAMME_TASTE = 1.2, 0.35, 0.8, 0.5
OUT_OF_REACH = 0.9  # how much a gap between prestige and ability puts somebody off applying
PRESTIGE_PULL = 1.6  # how much prestige counts when choosing between offers
OTHER_PLANS = -1.4  # how much the usual student likes going nowhere on their list


def invent_programmes(departments: int, rng: np.random.Generator) -> pd.DataFrame:
    """Every school has the same subjects, spread over the fields; with more departments than subjects, in tracks."""
    subjects = [(subdomain, subject) for subdomain, field in FIELDS.items() for subject in field.subjects.split()]
    picks = np.linspace(0, len(subjects), departments, endpoint=False).astype(int)
    rows = []
    for name, school in SCHOOLS.items():
        for index, pick in enumerate(picks):
            subdomain, subject = subjects[pick]
            track = f"第{index - picks.searchsorted(pick) + 1}組" if departments > len(subjects) else ""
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


def apply(programmes: pd.DataFrame, students: int, rng: np.random.Generator) -> pd.DataFrame:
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
    other_plans = rng.normal(OTHER_PLANS + 0.6 * ability, 0.9)  # the abler have better ones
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
