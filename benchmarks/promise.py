"""Does the recommended wait list fill the quota as often as it promises? python -m benchmarks.promise [MARKETS]"""

import sys

from benchmarks.common import header, row
from modeling.synthetic import Size
from tests.support.promise import promises_kept

if __name__ == "__main__":
    header("certainty asked", "lists", "promised", "filled")
    for kept in promises_kept(Size(), markets=int(sys.argv[1]) if sys.argv[1:] else 10).itertuples():
        row(f"{kept.Index:.0%}", kept.lists, f"{kept.promised:.1%}", f"{kept.filled:.1%}")
