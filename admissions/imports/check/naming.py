"""From schools and departments as files write them to their plain names: codes, repeated schools and the office's answers."""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace

import numpy as np
import pandas as pd

from admissions.catalogue.names import ENDING, key, school_key
from admissions.imports.understand import cells
from admissions.imports.understand.lists import JOINTS, LEADING_CODE, SCHOOL
from admissions.imports.understand.records import Records, with_problems
from admissions.models import DepartmentCode
from admissions.storage import bulk
from modeling.frames import FrameSchema

# 校系代碼 changes its meaning every year.
CODES = FrameSchema({"year": int, "code": object, "institution": object, "department": object})
CODE_BEFORE_NAME = re.compile(LEADING_CODE.pattern + r"(\D.*)")
NAMES = ["institution", "department"]
JOINT_DEGREE = re.compile(r"雙聯|雙[學碩]士?學?位|大學.+大學(?!部)")
LONGEST_SCHOOL = 40

Names = tuple[str | None, str | None]


def names_among(records: Records, answers: Mapping[str, str]) -> set[str]:
    """The schools and departments, as written, that have an answer."""
    names = (name for frame in records.of_years() for column in NAMES for name in frame[column].dropna().unique())
    return {name for name in names if key(name) in answers} if answers else set()


def with_plain_names(records: Records, answers: Mapping[str, str]) -> Records:
    """With each code in its own column, no school before a department's name, and schools as the office answered."""

    def plain(school: str | None, name: str | None) -> tuple[str | None, str | None, str | None]:
        code, name = _split_code(name)
        if school:
            school = _split_code(school)[1] or school
            name = _without_school(name, school) if name else None
            school = answers.get(key(school)) or school
        return school, name, code

    def of_frame(frame: pd.DataFrame) -> pd.DataFrame:
        found = _for_each_name(frame, plain, [*NAMES, "code"])
        return frame.assign(**found[NAMES], code=frame["code"].where(frame["code"].notna(), found["code"]))

    return Records(*map(of_frame, records.frames()))


def with_our_departments(
    records: Records, our_name: str, stored_names: Iterable[str], answers: Mapping[str, str]
) -> Records:
    """As the office answered. A joint degree's name may begin with its partner's, which is then no school."""

    def is_ours(school: str | None) -> bool:
        return school is None or school_key(school) == school_key(our_name)

    def answered(school: str | None, name: str | None) -> Names:
        if name and school and (joint_degree := ours_by_key.get(key(school + name))):
            return None, joint_degree
        return school, (answers.get(key(name)) or name) if name and is_ours(school) else name

    written = pd.concat(frame[NAMES].drop_duplicates() for frame in records.frames()).dropna()
    our_names = [*stored_names, *(name for school, name in written.itertuples(index=False) if is_ours(school))]
    ours_by_key = {key(name): name for name in our_names if SCHOOL.match(name)}
    if not answers and not ours_by_key:
        return records
    choices, placements, quotas = (
        frame.assign(**_for_each_name(frame, answered, NAMES)) for frame in records.of_years()
    )
    return replace(records, choices=choices, placements=placements, quotas=quotas)


def _for_each_name(frame: pd.DataFrame, change: Callable[..., tuple], columns: list[str]) -> pd.DataFrame:
    """A file has few different names, so each pair is changed once."""
    (school_of, schools), (name_of, names) = (pd.factorize(frame[column].to_numpy()) for column in NAMES)
    schools, names = [None, *schools], [None, *names]  # `factorize` numbers a missing one as -1
    pair_of, pairs = pd.factorize((school_of + 1) * len(names) + name_of + 1)
    changed = np.array([change(schools[pair // len(names)], names[pair % len(names)]) for pair in pairs], dtype=object)
    return pd.DataFrame(changed.reshape(-1, len(columns))[pair_of], frame.index, columns, dtype=object)


def _split_code(name: str | None) -> Names:
    if name and (code := cells.department_code(name)):
        return code, None
    if name and (match := CODE_BEFORE_NAME.fullmatch(name)):
        return match[1], match[2]
    return None, name


def _without_school(name: str, school: str) -> str:
    """Unless the programme is named after its school: a joint degree, or one of which next to nothing would be left."""
    if school_key(school) not in key(name) or JOINT_DEGREE.search(name):
        return name
    for end in range(min(len(name), LONGEST_SCHOOL), 0, -1):
        rest = name[end:].lstrip(JOINTS)
        if name[end - 1].isalnum() and school_key(name[:end]) == school_key(school) and ENDING.sub("", rest):
            return rest
    return name


def with_names_from_codes(records: Records, our_name: str) -> tuple[Records, pd.DataFrame]:
    """A code that its year knows says which department is meant. Also returns the CODES that these records teach.

    A record that has only a code, and an unknown one, gets a problem. So does one whose name has another code.
    """
    with_code = pd.concat(frame.loc[frame["code"].notna(), CODES.columns] for frame in records.frames())
    if with_code.empty:
        return records, CODES.empty()
    stored = CODES.conform(
        bulk.read(DepartmentCode.objects.filter(year__in=with_code["year"].dropna().unique().tolist()), *CODES.columns)
    )
    named = with_code.fillna({"institution": our_name}).dropna().drop_duplicates()
    named = named.assign(names=_keys_of(named)).drop_duplicates(["year", "code", "names"])
    taught = CODES.conform(named.drop_duplicates(["year", "code"], keep=False))  # one with two names teaches nothing
    known = pd.concat([stored, taught], ignore_index=True).drop_duplicates(["year", "code"])
    coded_names = set(zip(stored["year"], _keys_of(stored), strict=True))

    def of_frame(frame: pd.DataFrame) -> pd.DataFrame:
        written = frame[["year", "code", *NAMES]].fillna({"institution": our_name})
        meant = written[["year", "code"]].merge(known.astype({"year": float}), how="left").set_axis(frame.index)
        is_known = meant["department"].notna()
        differing = written[is_known & written["department"].notna() & (meant[NAMES] != written[NAMES]).any(axis=1)]
        is_anothers = [
            names != meant_names and (year, names) in coded_names
            for year, names, meant_names in zip(
                differing["year"], _keys_of(differing), _keys_of(meant.loc[differing.index]), strict=True
            )
        ]
        is_unknown = frame["code"].notna() & ~is_known & frame["department"].isna()
        problem = pd.Series(None, frame.index, dtype=object).mask(is_unknown, "unknown_code")
        problem[differing.index[np.array(is_anothers, bool)]] = "other_code"
        with_names = frame.assign(**meant[NAMES].where(is_known, frame[NAMES], axis=0))
        return with_problems(with_names, problem, quoting="code")

    choices, placements, quotas = (
        of_frame(frame) if frame["code"].notna().any() else frame for frame in records.of_years()
    )
    return replace(records, choices=choices, placements=placements, quotas=quotas), known[known.index >= len(stored)]


def _keys_of(rows: pd.DataFrame) -> list[str]:
    return [
        f"{school_key(school)} {key(name)}"
        for school, name in zip(rows["institution"], rows["department"], strict=True)
    ]
