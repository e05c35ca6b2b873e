import numpy as np
import pandas as pd
import pytest
from msgspec.structs import replace

from modeling.backtest import best_method, evaluate
from modeling.results import Evaluation, LocationMeasures


def test_figures_worked_out_on_paper():
    rows = pd.DataFrame(
        {
            "department": [1, 1, 1, 1, 1, 2, 2],
            "probability": [0.85, 0.85, 0.25, 0.25, 0.99, 0.25, 0.85],
            "level": [5, 4, 2, 1, 5, 1, 5],
            "offered": [1, 1, 1, 1, 0, 1, 1],
            "enrolled": [1.0, 1, 0, 0, 0, 1, 0],
        }
    )
    evaluation = evaluate(rows.assign(score=rows["probability"], baseline=0.5, location="North"))
    university, departments = evaluation.university, evaluation.departments
    assert (departments[1].auc, departments[2].auc, departments[1].mp) == (1, 0, 4)
    assert university.auc == pytest.approx(4 / 6)
    assert university.baseline_log_loss == pytest.approx(np.log(2))
    assert departments[1].log_loss == pytest.approx(-np.log(0.85 * 0.75) / 2)
    assert university.calibration_error == pytest.approx((abs(0.25 - 1 / 3) + abs(0.85 - 2 / 3)) / 2, abs=1e-4)
    assert university.locations == (LocationMeasures("North", 6, pytest.approx(0.55), 0.5),)


def test_a_method_cannot_win_by_ranking_only_the_easy_departments():
    rows = pd.DataFrame({"score": [0, 1], "enrolled": [0, 1], "probability": 0.5, "baseline": 0.5, "level": 3})
    example = evaluate(rows.assign(department=1, offered=1, location=""))

    def with_aucs(*aucs):
        return Evaluation(
            example.university, {i: replace(example.departments[1], auc=auc) for i, auc in enumerate(aucs)}
        )

    assert best_method({"all": with_aucs(0.7, 0.7), "few": with_aucs(0.8)}) == "all"
    assert best_method({"all": with_aucs(0.55, 0.55), "few": with_aucs(0.8)}) == "few"
    assert best_method({}) is None
