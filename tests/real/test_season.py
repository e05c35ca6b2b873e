"""Synthetic seasons over the real first-stage lists, through the commands."""

import pytest

from tests.support.april import INTAKE, april_forecast, mean_probabilities
from tests.support.national import seasons_over

pytestmark = pytest.mark.real
OURS = "靜宜大學"


@pytest.fixture(scope="module")
def files(reference):
    return seasons_over(reference / "samples/first_stage_112.csv.gz", OURS)


def test_aprils_forecast_allows_for_those_who_stay_away(files, tmp_path):
    april = april_forecast(files, OURS, tmp_path)
    assert april.placed < 0.9 * april.quota
    assert april.expected == pytest.approx(april.placed, rel=0.06)
    assert april.in_range >= 0.8


def test_a_thin_past_year_gives_about_the_same_probabilities(files, tmp_path):
    means = mean_probabilities(files, OURS, [INTAKE, "no positions on wait lists", "no decisions of rivals"], tmp_path)
    assert max(abs(mean - means["complete"]) for mean in means.values()) < 0.05
