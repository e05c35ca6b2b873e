"""The paper's method for one department, from its candidate systems to a ranking for each variant."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from modeling.market import ACCEPTED, UNDECIDED, Market
from modeling.method import Arrays, Piece, Ranking, Settings
from modeling.paper.candidates import COMBINATIONS, TARGETS, System, candidates, fit_variants, gated, year_sets
from modeling.paper.ensemble import first_component, probability_map, winners
from modeling.paper.features import list_features
from modeling.paper.matching import enrolled_by_level, levels, matching_performance
from modeling.paper.metrics import matrices, roc_curve


class Paper:
    """Each department is a piece of its own, and one pass over its systems serves all three variants."""

    def split(self, market: Market, year: int, settings: Settings) -> Iterator[Piece]:
        criteria = year - settings.criteria_lag
        years = [year, criteria, *(year - lag for lag in settings.modelling_lags)]
        market = market.of_years(years)
        features = list_features(market)
        own = market.own()
        locations = sorted(set(own["location"].unique()) - {""}) if own["location"][own["year"] == year].any() else []
        own = own.assign(location=pd.Index(locations).get_indexer(own["location"]))
        shared = {"columns": np.array(list(features)), "locations": np.array(locations), "years": own["year"].unique()}
        table, quotas = features.to_numpy(), market.quotas[market.quotas["year"] == criteria].set_index("department")
        seats = settings.quota_factor * (quotas["quota"] + quotas["waitlist"].fillna(0) * settings.quota_with_waitlist)
        for department, history in market.histories(year, own):
            rows = {name: history[name].to_numpy() for name in history}
            yield Piece(
                department,
                shared
                | {name: rows[name] for name in ("year", "applicant", "location", "decision", "offered")}
                | {
                    "features": table[features.index.get_indexer(rows["applicant"])],
                    "AC": np.where(rows["decision"] == UNDECIDED, np.nan, rows["decision"] == ACCEPTED),
                    "EN": rows["enrolled"],
                    "quota": np.array(
                        sum(seats.get(d, np.nan) for d in set(rows["department"][rows["year"] == criteria]))
                    ),
                },
            )

    def solve(self, piece: Piece, year: int, settings: Settings) -> list[Ranking]:
        assert piece.department is not None
        data = piece.arrays
        if gap := missing_history(data, year, settings):
            return [Ranking(variant, piece.department, report={"gap": gap}) for variant in settings.variants]
        later = {name: data[name][data["year"] >= year - settings.criteria_lag] for name in ROW_ARRAYS}
        criteria = later["year"] != year
        observed = {target: later[target][criteria] for target in TARGETS}
        # Without a quota on file, the number that the committee accepted stands in for it.
        quota = float(np.nansum(observed["AC"]) if np.isnan(data["quota"]) else data["quota"])
        systems: dict[str, list[System]] = {variant: [] for variant in settings.variants}
        for candidate in candidates(data, year, settings):
            fits = fit_variants(candidate, settings.variants) if candidate.fittable else {}
            for variant, found in systems.items():
                system = gated(candidate, fits[variant], settings) if fits else System(candidate.design)
                if fits:
                    system.matrices = matrices(candidate.design.target, system.later[criteria], quota, observed)
                found.append(system)
        facts = {"criteria_year": year - settings.criteria_lag, "quota": quota}
        return [rank(variant, piece.department, found, later, criteria, facts) for variant, found in systems.items()]


ROW_ARRAYS = ("year", "applicant", "decision", "offered", "AC", "EN")


def missing_history(data: Arrays, year: int, settings: Settings) -> str:
    modelling = [y for years in year_sets(data["years"].tolist(), year, settings) for y in years]
    criteria = data["year"] == year - settings.criteria_lag
    if not criteria.any() or not np.isin(data["year"], modelling).any():
        return "no_history"
    return "" if (criteria & (data["offered"] == 1) & ~np.isnan(data["EN"])).any() else "no_outcomes"


def rank(
    variant: str, department: int, systems: list[System], later: Arrays, criteria: np.ndarray, facts: dict[str, Any]
) -> Ranking:
    """Choose the combination with the best MP in the criteria year, and score the year with it."""
    combinations, scores = {}, {}
    for name in COMBINATIONS:
        if best := winners([system for system in systems if system.design.combination == name]):
            probabilities = np.column_stack([system.later for system in best.values()])
            centre, weights = first_component(probabilities[criteria])
            scores[name] = (probabilities - centre) @ weights
            by_level = enrolled_by_level(
                levels(scores[name][criteria], later["decision"][criteria]), later["EN"][criteria]
            )
            combinations[name] = {
                "mp": matching_performance(by_level),
                "by_level": by_level,
                "winners": [describe(*pair, weight) for pair, weight in zip(best.items(), weights, strict=True)],
            }
    report = facts | {"systems": [system.report() for system in systems], "combinations": combinations}
    if not combinations:
        return Ranking(variant, department, report=report | {"gap": "no_system"})
    chosen = max(combinations, key=lambda name: combinations[name]["mp"])  # type: ignore[arg-type,return-value]
    offered = criteria & (later["offered"] == 1) & ~np.isnan(later["EN"])
    mapping = probability_map(scores[chosen][offered], later["EN"][offered])
    score = scores[chosen][~criteria]
    rows = {
        "applicant": later["applicant"][~criteria],
        "score": score,
        "probability": mapping.predict(score[:, None]),
        "level": levels(score, later["decision"][~criteria]),
    }
    report |= {"combination": chosen, "mp": combinations[chosen]["mp"], "flat": not mapping.kept[0]}
    return Ranking(variant, department, pd.DataFrame(rows), report)


def describe(metric: str, system: System, weight: float) -> dict[str, Any]:
    name, measure = metric.split("-")
    return system.design._asdict() | {
        "metric": metric,
        "value": getattr(system.matrices[name], measure),
        "matrix": system.matrices[name]._asdict(),
        "weight": float(weight),
        "auc": system.auc,
        "roc": roc_curve(system.fitted, system.outcome),
        "coefficients": [[term, round(value, 5)] for term, value in system.coefficients.items()],
    }
