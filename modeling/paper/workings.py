"""Write systems and ensembles down as the plain data of `report`."""

from msgspec.structs import asdict

from modeling.logistic import Fit
from modeling.paper.ensemble import Ensemble
from modeling.paper.metrics import roc_curve
from modeling.paper.report import Coefficient, CombinationReport, SystemReport, Winner
from modeling.paper.systems import System, Unfitted

METRIC_DECIMALS = 4
COEFFICIENT_DECIMALS = 5
INTERCEPT = "intercept"


def report_system(system: System | Unfitted) -> SystemReport:
    return SystemReport(
        **asdict(system.design),
        dropped=system.dropped,
        auc=system.auc,
        hosmer_lemeshow=system.hosmer_lemeshow,
        metrics={metric: round(value, METRIC_DECIMALS) for metric, value in system.metrics.items()},
    )


def report_combination(ensemble: Ensemble) -> CombinationReport:
    # A system usually wins several metrics, and is described once for them all.
    systems = set(ensemble.winners.values())
    curves = {
        system: roc_curve(system.candidate.predict_modelling_rows(system.fit), system.candidate.y) for system in systems
    }
    coefficients = {system: _coefficients(system.fit, system.candidate.column_names) for system in systems}

    winners = []
    for (metric, system), weight in zip(ensemble.winners.items(), ensemble.weights.tolist(), strict=True):
        matrix_name, _measure = metric.split("-")
        winner = Winner(
            **asdict(system.design),
            metric=metric,
            value=system.metrics[metric],
            matrix=system.matrices[matrix_name],
            weight=weight,
            auc=system.auc,
            roc=curves[system],
            coefficients=coefficients[system],
        )
        winners.append(winner)
    return CombinationReport(mp=ensemble.mp, by_level=tuple(ensemble.by_level), winners=tuple(winners))


def _coefficients(fit: Fit, column_names: list[str]) -> tuple[Coefficient, ...]:
    """The intercept, and the slope of each column that was kept."""
    terms = zip([INTERCEPT, *column_names], fit.weights.tolist(), [True, *fit.kept], strict=True)
    return tuple(Coefficient(term, round(weight, COEFFICIENT_DECIMALS)) for term, weight, is_kept in terms if is_kept)
