"""The paper's method for one department, from its candidate systems to a ranking for each variant."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from msgspec.structs import asdict, replace

from modeling.paper.candidates import year_sets
from modeling.paper.ensemble import first_component, probability_map, winners
from modeling.paper.features import COMBINATIONS
from modeling.paper.history import History, department_histories
from modeling.paper.matching import enrolled_by_level, levels, matching_performance
from modeling.paper.metrics import MEASURES, roc_curve
from modeling.paper.report import Coefficient, CombinationReport, Gap, PaperReport, SystemReport, Winner
from modeling.paper.systems import System, fit_systems
from modeling.pieces import Piece
from modeling.ranker import DepartmentScores, Task
from modeling.settings import Settings


class PaperRanker:
    """Each department is a piece of its own, and one pass over its systems serves all three variants."""

    def split(self, task: Task) -> Iterator[Piece]:
        for department, history in department_histories(task):
            yield Piece(department, history.to_arrays())

    def solve(self, piece: Piece, year: int, settings: Settings) -> list[DepartmentScores]:
        assert piece.department is not None
        history = History.from_arrays(piece.arrays)
        if gap := missing_history(history, year, settings):
            report = PaperReport(gap=gap)
            return [DepartmentScores(variant, piece.department, report=report) for variant in settings.variants]
        quota = float(history.quota)
        if np.isnan(quota):
            in_criteria = (history.year >= year - settings.criteria_lag) & (history.year != year)
            quota = float(np.nansum(history.outcome("AC")[in_criteria]))
        report = PaperReport(criteria_year=year - settings.criteria_lag, quota=quota)
        return [
            _rank(variant, piece.department, systems, history, year, report)
            for variant, systems in fit_systems(history, year, quota, settings).items()
        ]


def missing_history(history: History, year: int, settings: Settings) -> Gap:
    modelling_years = [each for years in year_sets(history, year, settings) for each in years]
    in_criteria_year = history.year == year - settings.criteria_lag
    if not in_criteria_year.any() or not np.isin(history.year, modelling_years).any():
        return "no_history"
    settled_offers = in_criteria_year & (history.offered == 1) & ~np.isnan(history.enrolled)
    return "" if settled_offers.any() else "no_outcomes"


def _rank(
    variant: str, department: int, systems: list[System], history: History, year: int, report: PaperReport
) -> DepartmentScores:
    later = history.year >= report.criteria_year
    criteria = history.year[later] != year
    decision, enrolled = history.decision[later], history.enrolled[later]
    combinations, scores = {}, {}
    for name in COMBINATIONS:
        if best := winners([system for system in systems if system.design.combination == name]):
            probabilities = np.column_stack([system.later for system in best.values()])
            centre, weights = first_component(probabilities[criteria])
            scores[name] = (probabilities - centre) @ weights
            by_level = enrolled_by_level(levels(scores[name][criteria], decision[criteria]), enrolled[criteria])
            described = tuple(_winner(*pair, weight) for pair, weight in zip(best.items(), weights, strict=True))
            combinations[name] = CombinationReport(matching_performance(by_level), tuple(by_level), described)
    report = replace(report, systems=tuple(map(_system, systems)), combinations=combinations)
    if not combinations:
        return DepartmentScores(variant, department, report=replace(report, gap="no_system"))
    chosen = max(combinations, key=lambda name: combinations[name].mp)
    offered = criteria & (history.offered[later] == 1) & ~np.isnan(enrolled)
    mapping = probability_map(scores[chosen][offered], enrolled[offered])
    score = scores[chosen][~criteria]
    rows = {
        "applicant": history.applicant[later][~criteria],
        "score": score,
        "probability": mapping.predict(score[:, None]),
        "level": levels(score, decision[~criteria]),
    }
    report = replace(report, combination=chosen, mp=combinations[chosen].mp, flat=not mapping.kept[0])
    return DepartmentScores(variant, department, pd.DataFrame(rows), report)


def _system(system: System) -> SystemReport:
    metrics = {
        f"{name}-{measure}": round(getattr(matrix, measure), 4)
        for name, matrix in system.matrices.items()
        for measure in MEASURES
    }
    return SystemReport(
        **asdict(system.design),
        dropped=system.dropped,
        auc=system.auc,
        hosmer_lemeshow=system.hosmer_lemeshow,
        metrics=metrics,
    )


def _winner(metric: str, system: System, weight: float) -> Winner:
    name, measure = metric.split("-")
    assert system.auc is not None
    return Winner(
        **asdict(system.design),
        metric=metric,
        value=getattr(system.matrices[name], measure),
        matrix=system.matrices[name],
        weight=float(weight),
        auc=system.auc,
        roc=roc_curve(system.fitted, system.outcome),
        coefficients=tuple(Coefficient(term, round(value, 5)) for term, value in system.coefficients.items()),
    )
