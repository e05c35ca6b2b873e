"""Real universities, through the commands."""

import shutil

import pandas as pd
import pytest

from modeling.ranks import auc
from tests.support.office import read_csv
from tests.support.stack import Seatwise

pytestmark = pytest.mark.real
# folder: the last year, and an independent implementation's departments ranked and AUC for the paper's method
EXPECTED = {"chile-finis-terrae": (2016, 22, 0.595), "taiwan-feng-chia": (2018, 34, 0.638)}


def within_auc(table):
    groups = [g for _, g in table[table["offered"] == 1].groupby("department") if g["enrolled"].nunique() == 2]
    return sum(len(g) * auc(g["score"].to_numpy(), g["enrolled"].to_numpy()) for g in groups) / sum(map(len, groups))


@pytest.mark.parametrize("hidden", [[], ["decision", "position", "offered", "enrolled"]])
@pytest.mark.parametrize("name", EXPECTED)
def test_every_applicant_is_ranked_about_as_well_as_expected(reference, tmp_path, name, hidden):
    year, departments, paper_auc = EXPECTED[name]
    folder = tmp_path / "files"
    folder.mkdir()
    for path in (reference / "data" / name).iterdir():
        shutil.copyfile(path, folder / path.name)
    last = pd.read_csv(folder / f"choices_{year}.csv.gz", dtype={"applicant": str})
    last.drop(columns=hidden, errors="ignore").to_csv(folder / f"choices_{year}.csv.gz", index=False)
    own = last[last["institution"] == pd.read_csv(folder / "quotas.csv")["institution"][0]]

    seatwise = Seatwise(tmp_path / "home")
    seatwise.run("load", folder)
    seatwise.run("train", "--year", year)
    first, paper = (
        read_csv(seatwise.run("export", "rankings", "--year", year, *method).stdout).merge(
            own, on=["department", "applicant"]
        )
        for method in ([], ["--method", "paper"])
    )
    assert len(first) == len(paper) == len(own)
    paper = paper[paper["method"] == "paper"]
    assert paper["department"].nunique() == departments
    assert within_auc(paper) == pytest.approx(paper_auc, abs=0.003)


@pytest.mark.parametrize("name", ["taiwan-soochow", "chile-finis-terrae"])
def test_a_university_loaded_year_by_year_is_asked_nothing_and_is_the_same_as_at_once(reference, tmp_path, name):
    folder = reference / "data" / name
    at_once, by_year = Seatwise(tmp_path / "at-once"), Seatwise(tmp_path / "by-year")
    at_once.run("load", folder)
    by_year.run("load", folder / "programmes.csv", folder / "quotas.csv")
    for path in sorted(folder.glob("choices_*")):
        by_year.run("load", path)
    for year in pd.read_csv(folder / "quotas.csv")["year"].unique():
        export = "export", "choices", "--year", year
        assert by_year.run(*export).stdout == at_once.run(*export).stdout
