"""The paper's method for one department, from its history to a ranking for each variant."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from msgspec.structs import replace

from modeling.paper.candidates import year_sets
from modeling.paper.ensemble import Ensemble, build_ensemble, probability_map
from modeling.paper.features import COMBINATIONS
from modeling.paper.history import History, department_histories
from modeling.paper.matching import levels
from modeling.paper.report import Gap, PaperReport
from modeling.paper.systems import CriteriaYear, System, Unfitted, fit_systems
from modeling.paper.workings import report_combination, report_system
from modeling.pieces import Piece
from modeling.ranker import SCORES, DepartmentScores, Task
from modeling.settings import Settings


class PaperRanker:
    """Each department is a piece of its own, and one pass over its candidates serves all three variants."""

    def split(self, task: Task) -> Iterator[Piece]:
        for department, history in department_histories(task):
            yield Piece(department, history.to_arrays())

    def solve(self, piece: Piece, year: int, settings: Settings) -> list[DepartmentScores]:
        """A replay's reports leave out `systems` and `combinations`, which nobody reads."""
        assert piece.department is not None
        history = History.from_arrays(piece.arrays)
        if gap := missing_history(history, year, settings):
            report = PaperReport(gap=gap)
            return [DepartmentScores(variant, piece.department, report=report) for variant in settings.variants]

        criteria = CriteriaYear.of(history, year - settings.criteria_lag)
        scored = history.of_year(year)
        results = []
        for variant, systems in fit_systems(history, year, criteria, settings).items():
            ensembles = _ensembles(systems, criteria)
            rows, report = _rank(ensembles, criteria, scored)
            report = replace(report, criteria_year=year - settings.criteria_lag, quota=criteria.quota)
            if not piece.replay:
                report = replace(
                    report,
                    systems=tuple(report_system(system) for system in systems),
                    combinations={name: report_combination(ensemble) for name, ensemble in ensembles.items()},
                )
            results.append(DepartmentScores(variant, piece.department, rows, report))
        return results


def missing_history(history: History, year: int, settings: Settings) -> Gap:
    """Why the department cannot be ranked whatever its systems are like; empty if it may be."""
    modelling_years = [each for years in year_sets(history, year, settings) for each in years]
    in_criteria_year = history.year == year - settings.criteria_lag
    if not in_criteria_year.any() or not np.isin(history.year, modelling_years).any():
        return "no_history"
    if not (in_criteria_year & history.is_settled_offer).any():
        return "no_outcomes"
    return ""


def _ensembles(systems: list[System | Unfitted], criteria: CriteriaYear) -> dict[str, Ensemble]:
    """By combination, for those in which some system passes the gates."""
    fitted = [system for system in systems if isinstance(system, System)]
    ensembles = {}
    for name in COMBINATIONS:
        competing = [system for system in fitted if system.design.combination == name]
        if ensemble := build_ensemble(competing, criteria.applications):
            ensembles[name] = ensemble
    return ensembles


def _rank(ensembles: dict[str, Ensemble], criteria: CriteriaYear, scored: History) -> tuple[pd.DataFrame, PaperReport]:
    """Score the year with the combination that had the best MP in the criteria year, the earlier letter in a tie."""
    if not ensembles:
        return SCORES.empty(), PaperReport(gap="no_system")
    chosen = max(ensembles, key=lambda name: ensembles[name].mp)
    ensemble = ensembles[chosen]

    offers = criteria.applications.is_settled_offer
    to_probability = probability_map(ensemble.criteria_score[offers], criteria.applications.enrolled[offers])
    score = ensemble.score(scored)
    rows = {
        "applicant": scored.applicant,
        "score": score,
        "probability": to_probability.predict(score[:, None]),
        "level": levels(score, scored.decision),
    }
    return pd.DataFrame(rows), PaperReport(combination=chosen, mp=ensemble.mp, flat=not to_probability.kept.any())
