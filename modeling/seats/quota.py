"""How many seats a department has to fill."""

import math


def seats_to_fill(quota: float | None, accepted: float) -> float:
    """Without a quota on file (None or NaN), the number that the committee accepts stands in for it."""
    return accepted if quota is None or math.isnan(quota) else quota
