"""How often a subdomain inferred from similar names is right: python -m benchmarks.inference MINISTRY_FILE..."""

import sys
from pathlib import Path

from benchmarks.common import header, row
from tests.support.inference import accuracy

CLEAR_MAJORITY = 0.55

if __name__ == "__main__":
    header("catalogue", "hidden", "departments", "guessed", "right", "with a clear majority", "right of those")
    for path in map(Path, sys.argv[1:]):
        for unit, label in (("department", "the department"), ("name", "its name, in every school")):
            hidden, *shares = accuracy(path, unit)
            _hidden, *cautious_shares = accuracy(path, unit, CLEAR_MAJORITY)
            row(path.name, label, hidden, *(f"{share:.1%}" for share in (*shares, *cautious_shares)))
