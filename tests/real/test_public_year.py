"""Taiwan's public files as a first year, against the depths that were then published."""

import pytest

from tests.support.public_year import judged_depths, measures

pytestmark = pytest.mark.real


def test_the_depths_beat_last_years_and_their_intervals_hold(reference, tmp_path):
    judged = judged_depths(reference / "public-2025", "國立臺北藝術大學", tmp_path)
    found = measures(judged)
    assert len(judged) > 600
    assert found.ratio <= 0.83
    assert 0.85 <= found.covered <= 0.95
