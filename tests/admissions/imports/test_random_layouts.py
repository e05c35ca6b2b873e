"""Simulated seasons in random layouts give the same data, or a refusal that changes nothing."""

from random import Random

import pytest

from admissions.reports.exports import export_quotas
from modeling import synthetic
from tests.support import layouts
from tests.support.office import load, send, stored

COLUMNS = "applicant name institution department decision position enrolled"
FILES = {
    "115 名額": layouts.quota_sheets,
    "115 志願": layouts.list_sheets,
    "115 榜單": layouts.decision_sheets,
    "115 分發": layouts.placement_sheets,
}
SLIPS = [
    lambda number: number[:4] + "*" * (len(number) - 4),
    lambda number: number + "(重)",
    lambda number: number + "A",
    lambda number: "0" + number,
    lambda number: f"{int(number):.2E}",
]


def written(season, random):
    return {name: layouts.saved_somehow(sheets(season, random), random) for name, sheets in FILES.items()}


@pytest.mark.parametrize("seed", range(12))
def test_every_layout_gives_the_season(seed):
    season, random = layouts.Season(seed), Random(seed)
    files = written(season, random)
    for upload in random.choice([[files], [{name: content} for name, content in files.items()]]):
        load(upload, institution=synthetic.OURS)
    assert sorted(stored(2026, COLUMNS)) == season.expected()
    quotas = export_quotas(2026).query("pool == ''")
    assert dict(quotas[["department", "quota"]].to_numpy()) == dict(season.quotas[["department", "quota"]].to_numpy())


@pytest.mark.parametrize("seed", range(100, 106))
def test_a_slip_in_one_exam_number_is_refused_and_changes_nothing(seed):
    season, random = layouts.Season(seed), Random(seed)
    load(dict(list(written(season, random).items())[:2]), institution=synthetic.OURS)
    before = stored(2026, COLUMNS)
    name = random.choice(["115 榜單", "115 分發"])
    sheets = FILES[name](season, random)
    row = sheets[0].rows[-1]
    column = sheets[0].rows[0].index("應試號碼")
    row[column] = SLIPS[seed % len(SLIPS)](row[column])
    preview = send({name: layouts.saved_somehow(sheets, random)}).preview
    assert preview.blocked
    assert row[column] in [example.value for message in preview.messages for example in message.examples]
    assert stored(2026, COLUMNS) == before
