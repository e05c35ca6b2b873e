"""What a preview says about one year."""

from typing import Any

import pandas as pd

from admissions.imports.merge import Incoming
from admissions.imports.register import Register
from admissions.imports.state import Change, State, differs, numbers

EXAMPLES = 12


def summarise(
    register: Register, change: Change, incoming: Incoming, after: State, skipped: set[str]
) -> dict[str, Any]:
    """Counts, what the two ways of removing would take, and a few of the values that would be replaced or removed."""
    choices = after["choices"]
    listed = pd.MultiIndex.from_frame(incoming.choices[["number", "department_id"]]).unique()
    absent = numbers(choices)[
        (listed.get_indexer(choices.index) < 0) & ~numbers(choices).isin(skipped) & (len(listed) > 0)
    ]
    here = absent.isin(incoming.choices["number"])
    examples = []
    for name in ("quotas", "applicants", "choices"):
        table = change.tables[name]
        replaced = (differs(table.old, table.changed) & table.old.notna()).drop(columns="corrected")
        for key in replaced.index[replaced.any(axis=1)][:EXAMPLES]:
            for column in replaced.columns[replaced.loc[key]]:
                values = [_shown(frame.at[key, column]) for frame in (table.old, table.changed)]
                examples.append({"what": _label(register, key), "column": column, "old": values[0], "new": values[1]})
    return {
        "year": change.year,
        **{name: change.tables[name].counts() for name in ("applicants", "choices", "quotas")},
        "skipped": len(skipped),
        "absent": {"choices": int(here.sum()), "applicants": absent[~here].nunique()},
        "replaced": examples[:EXAMPLES],
        "removed": [_label(register, key) for key in change.tables["choices"].removed.index[:EXAMPLES]],
    }


def _label(register: Register, key: Any) -> str:
    parts = key if isinstance(key, tuple) else (key,)
    return " ".join(part if isinstance(part, str) else register.label(part) for part in parts)


def _shown(value: Any) -> str:
    return "" if pd.isna(value) else value if isinstance(value, str) else str(int(value))
