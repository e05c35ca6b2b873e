"""Depths from the public files alone, against what happened: python -m benchmarks.country FOLDER SCHOOL

FOLDER has `files/` to load and `answers/` to judge by. They go through the commands, as SCHOOL's first year.
"""

import sys
import tempfile
from pathlib import Path

from benchmarks.common import header, row
from tests.support.public_year import judged_depths, measures

if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        judged = judged_depths(Path(sys.argv[1]), sys.argv[2], Path(home))
    is_large, is_state = judged["quota"] >= judged["quota"].median(), judged["institution"].str.contains("國立|市立")
    groups = {"all": judged, "small": judged[~is_large], "large": judged[is_large]}
    header("departments", "number", "error", "last year's depth", "ratio", "in their 90% interval")
    for name, rows in (groups | {"state": judged[is_state], "private": judged[~is_state]}).items():
        found = measures(rows)
        row(
            name,
            len(rows),
            f"{found.error:.2f}",
            f"{found.last_years:.2f}",
            f"{found.ratio:.3f}",
            f"{found.covered:.1%}",
        )
