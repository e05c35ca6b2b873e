"""One year's data as frames, the difference between two such states, and writing that difference."""

import json
import zlib
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from django.db.models import Exists, Model, OuterRef

from admissions.imports.reading import RESULT, SEATS, TEXT
from admissions.models import Applicant, Choice, PlanEntry, Quota, Score, Spelling, Year
from admissions.storage import bulk


class Shape(NamedTuple):
    model: type[Model]
    keys: list[str]
    values: dict[str, Any]

    def framed(self, rows: pd.DataFrame) -> pd.DataFrame:
        """Indexed by the keys, with just the values as columns, and NaN for everything unknown."""
        types = {key: TEXT if key == "number" else int for key in self.keys} | self.values
        rows = rows.reindex(columns=list(types)).astype(types)
        return rows.set_index(self.keys)


SHAPES = {
    "applicants": Shape(Applicant, ["number"], {"name": TEXT, "location": TEXT, "corrected": TEXT}),
    "choices": Shape(Choice, ["number", "department_id"], RESULT | {"corrected": TEXT}),
    "quotas": Shape(Quota, ["department_id"], SEATS | {"corrected": TEXT}),
    "spellings": Shape(Spelling, ["department_id"], {"institution_name": TEXT, "department_name": TEXT}),
}
OUTCOMES = ["offered", "enrolled", "last_reached", "corrected"]
State = dict[str, pd.DataFrame]


def load(year: int) -> tuple[State, dict[str, pd.Series]]:
    """The year's state, and each row's id. An applicant who is kept only for an old run or plan has no choices."""
    state, ids = {}, {}
    for name, shape in SHAPES.items():
        columns = {column: column for column in ["id", *shape.keys, *shape.values]}
        columns |= {"number": "applicant__number"} if name == "choices" else {}
        rows = bulk.read(shape.model._default_manager.filter(year=year), **columns)
        frame = shape.framed(rows)
        state[name], ids[name] = frame.mask(frame == ""), pd.Series(rows["id"].to_numpy(), frame.index)
    state["applicants"] = state["applicants"][numbers(state["applicants"]).isin(numbers(state["choices"]))]
    return state, ids


def numbers(frame: pd.DataFrame) -> pd.Index:
    return frame.index.get_level_values("number")


def differs(a: pd.DataFrame, b: pd.DataFrame) -> pd.DataFrame:
    return (a != b) & (a.notna() | b.notna())


def freeze(state: State) -> bytes:
    tables = {
        name: {c: v.astype(object).where(v.notna(), None).tolist() for c, v in frame.reset_index().items()}
        for name, frame in state.items()
    }
    return zlib.compress(json.dumps(tables).encode(), 1)


def thaw(snapshot: bytes) -> State:
    return {
        name: SHAPES[name].framed(pd.DataFrame(rows)) for name, rows in json.loads(zlib.decompress(snapshot)).items()
    }


@dataclass
class Difference:
    added: pd.DataFrame
    changed: pd.DataFrame
    old: pd.DataFrame  # the changed rows as they were
    removed: pd.DataFrame

    @classmethod
    def between(cls, before: pd.DataFrame, after: pd.DataFrame) -> "Difference":
        position = before.index.get_indexer(after.index)
        common = after[position >= 0]
        old = before.iloc[position[position >= 0]].set_axis(common.index)
        changed = differs(old, common).any(axis=1)
        gone = np.ones(len(before), bool)
        gone[position[position >= 0]] = False
        return cls(after[position < 0], common[changed], old[changed], before[gone])

    def counts(self) -> dict[str, int]:
        return {"added": len(self.added), "changed": len(self.changed), "removed": len(self.removed)}

    def only_outcomes(self) -> bool:
        inputs = differs(self.old, self.changed).drop(columns=OUTCOMES, errors="ignore")
        return not (len(self.added) or len(self.removed) or inputs.any(axis=None))


class Change:
    """What it takes to turn one state of a year into another."""

    def __init__(self, year: int, before: State, ids: dict[str, pd.Series], after: State) -> None:
        self.year, self.before, self.ids = year, before, ids
        self.tables = {name: Difference.between(before[name], after[name]) for name in SHAPES}

    def __bool__(self) -> bool:
        return any(any(table.counts().values()) for table in self.tables.values())

    def departments(self) -> set[int]:
        return {int(d) for name in ("choices", "quotas") for d in self.tables[name].added.index.unique("department_id")}

    def write(self, real_ids: dict[int, int] | None = None) -> None:
        """Apply it; the caller holds the site's lock."""
        for name, shape in SHAPES.items():
            table, ids = self.tables[name], self.ids[name]
            rows = pd.concat([table.changed, table.added])
            stored = ids.reindex(rows.index).to_numpy(float)
            rows = rows.reset_index().assign(year=self.year, id=stored)
            if real_ids and "department_id" in rows:
                rows["department_id"] = rows["department_id"].map(real_ids)
            if name == "choices":
                applicants = bulk.read(Applicant.objects.filter(year=self.year), "number", "id").set_index("number")
                rows["applicant_id"] = rows.pop("number").map(applicants["id"])
            rows = rows.sort_values([c for c in ("number", "applicant_id", "department_id") if c in rows])
            existing = rows[rows["id"].notna()].astype({"id": int})
            if name == "applicants":
                bulk.update(shape.model, existing)
            else:  # nothing refers to these, and taking them all out first lets a placement move
                bulk.delete(shape.model, [*existing["id"], *ids.reindex(table.removed.index)])
                bulk.insert(shape.model, existing)
            bulk.insert(shape.model, rows[rows["id"].isna()].drop(columns="id"))
            bulk.analyse(shape.model)
        if len(self.tables["applicants"].removed):
            unused = [~Exists(m.objects.filter(applicant=OuterRef("id"))) for m in (Choice, Score, PlanEntry)]
            Applicant.objects.filter(*unused, year=self.year).only("id").delete()
        Year.record_change(self.year, of_inputs=not all(table.only_outcomes() for table in self.tables.values()))
