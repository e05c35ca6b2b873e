"""The compiled part of `modeling.logistic`: Newton's method, and backward elimination on top of it.

The objective is

    deviance + penalty x (the sum of the squared slopes)

where the deviance is -2 x the log-likelihood. Gradients and Hessians here are those of half the objective.

Read from the top: `eliminate` drops one column at a time, `_cheapest_drop` finds which, `_minimise` does one fit, and
the rest is their arithmetic. The paper's search makes about a million small fits, in which NumPy's cost per call
would outweigh the arithmetic, so Numba compiles the loops. They share one file because Numba's cache only notices
changes to the file that a function is in: a caller elsewhere would go on running the old code.
"""

from enum import IntEnum
from math import factorial
from typing import NamedTuple

import numpy as np
from numba import njit
from numba.extending import register_jitable

# `fastmath` lets sums be reordered into vector instructions, but rules out infinity and NaN. HUGE stands in.
entry_point = njit(cache=True, fastmath=True, error_model="numpy")
# Everything else is compiled into the entry point. Inlining spares most of Numba's counting of references to arrays.
compiled = register_jitable(fastmath=True, error_model="numpy", no_cfunc_wrapper=True)
inlined = register_jitable(fastmath=True, error_model="numpy", no_cfunc_wrapper=True, forceinline=True)
HUGE = 1e300
TINY = 1e-300  # keeps a row of no weight from a division by zero


class Problem(NamedTuple):
    """One fit. Weights, gradients and covariances have a position for each of `terms`, the intercept first."""

    design: np.ndarray  # design[term, row]: ones for the intercept, then each column's values
    terms: np.ndarray  # the terms of `design` that the model has
    successes: np.ndarray  # for each row
    trials: np.ndarray
    penalty: float
    max_steps: int


class Point(NamedTuple):
    """Some weights, and what follows from them. A fit has one, whose arrays it updates in place."""

    weights: np.ndarray
    log_odds: np.ndarray  # for each row
    residual: np.ndarray  # each row's successes, less those expected
    variance: np.ndarray  # of each row's successes


class Curvature(NamedTuple):
    """The inverse of the Hessian, and the rows' log-odds and variance where it was worked out."""

    covariance: np.ndarray
    log_odds: np.ndarray
    variance: np.ndarray


class Step(NamedTuple):
    """A Newton step. A fit has one, whose arrays it fills in again and again."""

    descent: np.ndarray  # minus the gradient where it starts
    change: np.ndarray  # in the weights
    move: np.ndarray  # in the rows' log-odds


class Outlook(NamedTuple):
    """What a step promises, in the units of the objective."""

    gain: float  # how far the objective should fall
    missed_by_age: float  # at most this is left to gain afterwards because the curvature is an old one
    missed_by_length: float  # about this is left because the curvature changes along the step


class Status(IntEnum):
    CONVERGED = 0
    BEATEN = 1  # stopped early, since it cannot reach the deviance that it had to beat
    NOT_CONVERGED = 2


class Solution(NamedTuple):
    status: Status
    weights: np.ndarray
    log_odds: np.ndarray
    deviance: float  # if BEATEN, a floor on what it would have come to
    curvature: Curvature
    drift: float  # the furthest that a row's log-odds are from those of `curvature`


# Backward elimination

# Deviances this close are equal.
TIE = 1e-7
# Wald's estimate of what a drop costs may be too high by this share, even if the drop moves no row's log-odds.
LEAST_DOUBT = 0.05
# The doubt grows towards the whole estimate with the largest move in log-odds, and is halfway there at this move.
HALFWAY_MOVE = 2.0
# Fewer columns cannot lower the objective. They can lower the deviance, by up to about this share of the ridge.
RIDGE_TRADED = 0.2


class Stops(NamedTuple):
    """Where backward elimination ended: a row for the full model, then one for each cost."""

    weights: np.ndarray  # for every term of the design
    kept: np.ndarray
    reached: np.ndarray  # false if a fit on the way there did not converge

    @classmethod
    def blank(cls, costs: int, terms: int) -> Stops:
        shape = (1 + costs, terms)
        return cls(weights=np.zeros(shape), kept=np.zeros(shape, bool), reached=np.zeros(1 + costs, bool))


@entry_point
def eliminate(problem: Problem, costs: np.ndarray, stops: Stops) -> None:
    """Fit the full model, then drop the cheapest column again and again. Fills in `stops`, which starts blank.

    Each of `costs` stops at the last model before a drop that would add at least that much to the deviance.
    """
    start = _base_rate_start(problem)
    current = _minimise(problem, start, _curvature_at(problem, start), HUGE)
    if current.status != Status.CONVERGED:
        return
    _record(stops, 0, problem, current)

    floors = np.zeros(len(problem.design))
    extents = np.empty(len(problem.design))
    for term in range(len(extents)):
        extents[term] = _largest_size(problem.design[term])
    while _highest_cost_still_going(costs, stops) > 0:
        to_beat = current.deviance + _highest_cost_still_going(costs, stops)
        smaller, after = _cheapest_drop(problem, current, to_beat, floors, extents)
        if after.status == Status.NOT_CONVERGED:
            break
        for stop in range(1, len(stops.reached)):
            is_too_dear = after.status == Status.BEATEN or after.deviance - current.deviance >= costs[stop - 1]
            if is_too_dear and not stops.reached[stop]:
                _record(stops, stop, problem, current)
        problem = smaller
        current = after


@compiled
def _record(stops: Stops, stop: int, problem: Problem, solution: Solution) -> None:
    """Write the model into row `stop`."""
    weights = _polished_weights(problem, solution)
    stops.reached[stop] = True
    for position in range(len(problem.terms)):
        stops.weights[stop, problem.terms[position]] = weights[position]
        stops.kept[stop, problem.terms[position]] = True


@compiled
def _highest_cost_still_going(costs: np.ndarray, stops: Stops) -> float:
    highest = 0.0
    for criterion in range(len(costs)):
        if not stops.reached[1 + criterion]:
            highest = max(highest, costs[criterion])
    return highest


@compiled
def _cheapest_drop(
    problem: Problem, current: Solution, to_beat: float, floors: np.ndarray, extents: np.ndarray
) -> tuple[Problem, Solution]:
    """The model with one column fewer that has the lowest deviance; BEATEN if none gets under `to_beat`.

    A column's hope is the lowest deviance that the model is likely to have without it. Columns are refitted in the
    order of their hopes, until no hope is as good as the best refit. Of tied columns, the later goes.

    `floors` and `extents` are by term of the design. A refit sets its term's floor, under which that term's hope
    cannot fall at later drops. An extent is the largest size that a column takes.
    """
    best_problem = problem
    best = Solution(Status.BEATEN, current.weights, current.log_odds, to_beat, current.curvature, current.drift)
    best_position = len(problem.terms)  # so that no column wins by a tie with `to_beat` itself

    hopes = _rough_hopes(problem, current, floors, extents)
    has_real_hope = np.zeros(len(hopes), np.bool_)
    moves = np.empty((len(hopes), len(current.log_odds)))
    for _ in range(2 * len(hopes)):  # a column comes up twice at most: for its real hope, then for its refit
        position = _lowest(hopes)
        if hopes[position] > best.deviance + TIE:
            break
        term = problem.terms[position]
        if not has_real_hope[position]:
            _fill_in_wald_move(moves[position], problem, current, position)
            hope = _wald_hope(current, problem.penalty, position, _largest_size(moves[position]))
            hopes[position] = max(floors[term], hope)
            has_real_hope[position] = True
            continue

        smaller, start, curvature = _start_without(problem, current, position, moves[position])
        refit = _minimise(smaller, start, curvature, best.deviance + TIE)
        if refit.status == Status.NOT_CONVERGED:
            return smaller, refit
        hopes[position] = HUGE
        floors[term] = refit.deviance - RIDGE_TRADED * _ridge(refit.weights, problem.penalty)
        wins_a_tie = refit.deviance < best.deviance + TIE and position > best_position
        if refit.deviance < best.deviance - TIE or wins_a_tie:
            best_problem = smaller
            best = refit
            best_position = position
    return best_problem, best


@compiled
def _rough_hopes(problem: Problem, current: Solution, floors: np.ndarray, extents: np.ndarray) -> np.ndarray:
    """For each term, a hope that is no higher than its real one, without a pass over the rows.

    It supposes a row that has every column at its extent.
    """
    covariance = current.curvature.covariance
    terms = problem.terms
    hopes = np.empty(len(terms))
    hopes[0] = HUGE  # the intercept stays
    for position in range(1, len(terms)):
        reach = 0.0
        for other in range(len(terms)):
            reach += abs(covariance[position, other]) * extents[terms[other]]
        largest_move = reach * abs(_wald_factor(current.weights, covariance, position))
        hopes[position] = max(floors[terms[position]], _wald_hope(current, problem.penalty, position, largest_move))
    return hopes


@compiled
def _wald_factor(weights: np.ndarray, covariance: np.ndarray, position: int) -> float:
    """If the objective were quadratic, dropping a term would change the weights by this times its covariances."""
    return -weights[position] / covariance[position, position]


@inlined
def _fill_in_wald_move(move: np.ndarray, problem: Problem, current: Solution, position: int) -> None:
    """How dropping a term would move each row's log-odds, if the objective were quadratic."""
    covariance = current.curvature.covariance
    factor = _wald_factor(current.weights, covariance, position)
    _fill_in_combination(move, problem.design, problem.terms, covariance[position], factor)


@inlined
def _wald_hope(current: Solution, penalty: float, position: int, largest_move: float) -> float:
    """The lowest deviance that is likely without a term: Wald's quadratic estimate, less our doubt of it.

    This is a rule of thumb and no bound, so about once in 500 paths the cheapest column is overlooked.
    """
    weights = current.weights
    covariance = current.curvature.covariance
    factor = _wald_factor(weights, covariance, position)
    objective_rise = -factor * weights[position]
    ridge_rise = 0.0
    for slope in range(1, len(weights)):
        change = factor * covariance[position, slope]
        ridge_rise += penalty * change * (2 * weights[slope] + change)
    deviance_rise = objective_rise - ridge_rise

    drift = current.drift + largest_move
    doubt = LEAST_DOUBT + (1 - LEAST_DOUBT) * drift / (drift + HALFWAY_MOVE)
    return current.deviance + deviance_rise - doubt * max(objective_rise, deviance_rise, ridge_rise)


@compiled
def _start_without(
    problem: Problem, current: Solution, position: int, wald_move: np.ndarray
) -> tuple[Problem, Point, Curvature]:
    """The model without a term, and where to start its fit: at the minimum that a quadratic objective would have."""
    covariance = current.curvature.covariance
    factor = _wald_factor(current.weights, covariance, position)
    size = len(problem.terms) - 1
    terms = np.empty(size, problem.terms.dtype)
    weights = np.empty(size)
    for new in range(size):
        old = new if new < position else new + 1
        terms[new] = problem.terms[old]
        weights[new] = current.weights[old] + factor * covariance[position, old]

    smaller = Problem(problem.design, terms, problem.successes, problem.trials, problem.penalty, problem.max_steps)
    log_odds = current.log_odds.copy()
    _add(log_odds, 1.0, wald_move)
    curvature = Curvature(
        _covariance_without(covariance, position), current.curvature.log_odds, current.curvature.variance
    )
    return smaller, _point_at(weights, log_odds), curvature


@compiled
def _covariance_without(covariance: np.ndarray, position: int) -> np.ndarray:
    """The inverse of the Hessian less one row and column, from the inverse of the whole (a Schur complement)."""
    size = len(covariance) - 1
    result = np.empty((size, size))
    for new in range(size):
        old = new if new < position else new + 1
        share = covariance[old, position] / covariance[position, position]
        for other in range(position):
            result[new, other] = covariance[old, other] - share * covariance[position, other]
        for other in range(position, size):
            result[new, other] = covariance[old, other + 1] - share * covariance[position, other + 1]
    return result


# Newton's method
#
# The curvature costs as much as several steps, so an old one is used for as long as it gives good steps.

# Until some row's log-odds have drifted this far, every variance is within about 20% and a curvature counts as fresh.
FRESH_DRIFT = 0.2
# Beyond this drift a curvature is not used at all.
USELESS_DRIFT = 5.0
# In between it is used if the step misses no more than this share of its gain.
MOST_MISSED = 0.3
# With less than this to gain, a fresh curvature finishes in a step or two. The next drop needs one anyway.
NEARLY_THERE = 1e-3
# A fit has converged when its last step gains less than LAST_GAIN and leaves less than LEFT_TO_GAIN.
LAST_GAIN = 1e-6
LEFT_TO_GAIN = 1e-14
# With less than this to gain, the quadratic picture is trusted to within a factor of FLOOR_MARGIN.
TRUSTED_GAIN = 0.5
FLOOR_MARGIN = 3.0
# A step is halved until the objective does not rise by more than rounding error, as a share of itself.
MOST_HALVINGS = 60
ROUNDING = 1e-12
# Added to the successes and the failures, so that the first log-odds are finite even with one outcome only.
PRIOR_COUNT = 0.5


@compiled
def _base_rate_start(problem: Problem) -> Point:
    """No slopes, and everybody at the share of successes."""
    successes = failures = PRIOR_COUNT
    for row in range(len(problem.trials)):
        successes += problem.successes[row]
        failures += problem.trials[row] - problem.successes[row]
    start = _point_at(np.zeros(len(problem.terms)), np.zeros(len(problem.trials)))
    start.weights[0] = np.log(successes / failures)
    start.log_odds.fill(start.weights[0])
    _evaluate(problem, start)
    return start


@compiled
def _minimise(problem: Problem, point: Point, curvature: Curvature, to_beat: float) -> Solution:
    """Take damped Newton steps from `point`, until they converge or the deviance cannot get under `to_beat`.

    Each round works out a step, then gives up, renews the curvature, finishes, or takes the step.
    """
    step = _empty_step(problem)
    deviance = _evaluate(problem, point)
    status = Status.NOT_CONVERGED
    drift = 0.0
    for _ in range(problem.max_steps):
        ridge = _ridge(point.weights, problem.penalty)
        drift = _largest_gap(point.log_odds, curvature.log_odds)
        if drift > USELESS_DRIFT:
            curvature = _curvature_at(problem, point)
            drift = 0.0
        outlook = _fill_in_step(step, problem, point, curvature)
        is_fresh = drift <= FRESH_DRIFT
        is_usable = is_fresh or outlook.missed_by_age <= MOST_MISSED * outlook.gain

        floor = _deviance_floor(deviance, ridge, outlook)
        if is_usable and floor > to_beat:
            status = Status.BEATEN
            deviance = floor
            break
        if not is_usable or (not is_fresh and outlook.gain < NEARLY_THERE):
            curvature = _curvature_at(problem, point)
        elif outlook.gain < LAST_GAIN and outlook.missed_by_age + outlook.missed_by_length < LEFT_TO_GAIN:
            # The last step is so short that we know the objective at its end without evaluating it.
            status = Status.CONVERGED
            _shift(point, 1.0, step)
            deviance = (deviance + ridge - outlook.gain) - _ridge(point.weights, problem.penalty)
            break
        else:
            deviance = _take_step(problem, point, step, deviance + ridge)
    return Solution(status, point.weights, point.log_odds, deviance, curvature, drift)


@compiled
def _polished_weights(problem: Problem, solution: Solution) -> np.ndarray:
    """The weights after one more step. They are less settled than the deviance, which is flat at its minimum."""
    point = _point_at(solution.weights.copy(), solution.log_odds)
    step = _empty_step(problem)
    _evaluate(problem, point)
    _fill_in_step(step, problem, point, solution.curvature)
    _add(point.weights, 1.0, step.change)
    return point.weights


@inlined
def _point_at(weights: np.ndarray, log_odds: np.ndarray) -> Point:
    """A point that is yet to be evaluated."""
    return Point(weights, log_odds, np.empty(len(log_odds)), np.empty(len(log_odds)))


@inlined
def _empty_step(problem: Problem) -> Step:
    return Step(np.empty(len(problem.terms)), np.empty(len(problem.terms)), np.empty(len(problem.trials)))


@inlined
def _fill_in_step(step: Step, problem: Problem, point: Point, curvature: Curvature) -> Outlook:
    """Work out Newton's step from an evaluated point.

    The step supposes that each row's variance is the curvature's, and stays so on the way. Where a variance is off by
    d, the step leaves that row a residual of d x its move, and there is at most residual² / variance to gain from it.
    """
    descent, change, move = step
    _fill_in_products(descent, problem.design, problem.terms, point.residual)
    for slope in range(1, len(descent)):
        descent[slope] -= problem.penalty * point.weights[slope]
    for i in range(len(change)):
        total = 0.0
        for j in range(len(change)):
            total += curvature.covariance[i, j] * descent[j]
        change[i] = total
    _fill_in_combination(move, problem.design, problem.terms, change, 1.0)

    gain = _ridge(change, problem.penalty)
    missed_by_age = missed_by_length = 0.0
    for row in range(len(move)):
        variance = point.variance[row]
        squared_move = move[row] ** 2
        gain += variance * squared_move
        missed_by_age += (variance - curvature.variance[row]) ** 2 * squared_move / (variance + TINY)
        missed_by_length += variance * (squared_move / 2) ** 2
    return Outlook(gain, missed_by_age, missed_by_length)


@inlined
def _deviance_floor(deviance: float, ridge: float, outlook: Outlook) -> float:
    """The lowest that the deviance can plausibly get from here.

    It can fall by what the objective has to gain, and further by as much as the ridge grows on the way.
    """
    whole_gain = (np.sqrt(outlook.gain) + np.sqrt(outlook.missed_by_age)) ** 2
    if whole_gain >= TRUSTED_GAIN:
        return -HUGE
    return deviance - FLOOR_MARGIN * (whole_gain + np.sqrt(whole_gain * ridge))


@inlined
def _take_step(problem: Problem, point: Point, step: Step, objective: float) -> float:
    """Move `point` by the step, and back by halves until the objective is no higher. Returns the new deviance."""
    length = 1.0
    _shift(point, length, step)
    deviance = _evaluate(problem, point)
    for _ in range(MOST_HALVINGS):
        if deviance + _ridge(point.weights, problem.penalty) <= objective + ROUNDING * (1 + objective):
            break
        length /= 2
        _add(point.weights, -length, step.change)
        # From the weights, since taking back most of a wild move would leave rounding errors in the log-odds.
        _fill_in_combination(point.log_odds, problem.design, problem.terms, point.weights, 1.0)
        deviance = _evaluate(problem, point)
    return deviance


@inlined
def _shift(point: Point, length: float, step: Step) -> None:
    _add(point.weights, length, step.change)
    _add(point.log_odds, length, step.move)


@inlined
def _evaluate(problem: Problem, point: Point) -> float:
    """Fill in the point's residuals and variances from its log-odds. Returns its deviance."""
    # Three short loops are quicker than one long one, since the CPU can then work on more rows at a time.
    odds = point.variance  # its room is borrowed. They are the less likely outcome's, so nothing overflows.
    for row in range(len(odds)):
        odds[row] = _exp_of_minus(abs(point.log_odds[row]))

    deviance = 0.0
    for row in range(len(odds)):
        log_odds = point.log_odds[row]
        if_all_fail = problem.trials[row] * (max(log_odds, 0.0) + _log_of_one_plus(odds[row]))
        deviance += 2 * (if_all_fail - problem.successes[row] * log_odds)

    for row in range(len(odds)):
        likelier = 1 / (1 + odds[row])
        less_likely = odds[row] * likelier
        probability = likelier if point.log_odds[row] > 0 else less_likely
        point.residual[row] = problem.successes[row] - problem.trials[row] * probability
        point.variance[row] = problem.trials[row] * likelier * less_likely
    return deviance


@compiled
def _curvature_at(problem: Problem, point: Point) -> Curvature:
    matrix = _weighted_products(problem.design, problem.terms, point.variance)
    for slope in range(1, len(matrix)):
        matrix[slope, slope] += problem.penalty
    _invert_in_place(matrix)
    return Curvature(matrix, point.log_odds.copy(), point.variance.copy())


@inlined
def _ridge(weights: np.ndarray, penalty: float) -> float:
    total = 0.0
    for slope in range(1, len(weights)):
        total += weights[slope] ** 2
    return penalty * total


# Arithmetic
#
# Loops that the compiler turns into vector instructions. At our sizes they beat BLAS, which first copies its
# arguments, and the C library, whose exp and log take one number at a time.

Four = tuple[float, float, float, float]
FourPositions = tuple[int, int, int, int]

# Without a penalty a Hessian can be singular. This stands in for a pivot of zero.
LEAST_PIVOT = 1e-12
# exp(-64) is 1e-28: no sum of probabilities can tell it from anything smaller.
LARGEST_EXPONENT = 64.0
SQUARINGS = 7
# The coefficients of two power series, highest power first. They are long enough for 13 digits or more.
EXP_SERIES = np.array([1 / factorial(power) for power in range(12, -1, -1)])
ATANH_SERIES = np.array([1 / power for power in range(27, 0, -2)])


@compiled
def _exp_of_minus(size: float) -> float:
    """exp(-size) for size >= 0: the series at a small fraction of the exponent, squared back up."""
    fraction = -min(size, LARGEST_EXPONENT) / 2**SQUARINGS
    result = 0.0
    for index in range(len(EXP_SERIES)):
        result = result * fraction + EXP_SERIES[index]
    for _ in range(SQUARINGS):
        result *= result
    return result


@compiled
def _log_of_one_plus(value: float) -> float:
    """log(1 + value) for 0 <= value <= 1, which is 2 atanh(value / (2 + value))."""
    ratio = value / (2 + value)
    series = 0.0
    for index in range(len(ATANH_SERIES)):
        series = series * ratio**2 + ATANH_SERIES[index]
    return 2 * ratio * series


@compiled
def _size_bits(value: float) -> np.int64:
    """The bits of the absolute value. They are in the same order as the values, and compare much faster."""
    return np.float64(abs(value)).view(np.int64)


@inlined
def _largest_size(values: np.ndarray) -> float:
    largest = np.int64(0)
    for index in range(len(values)):
        largest = max(largest, _size_bits(values[index]))
    return np.int64(largest).view(np.float64)


@inlined
def _largest_gap(values: np.ndarray, others: np.ndarray) -> float:
    largest = np.int64(0)
    for index in range(len(values)):
        largest = max(largest, _size_bits(values[index] - others[index]))
    return np.int64(largest).view(np.float64)


@inlined
def _lowest(values: np.ndarray) -> int:
    """The position of the lowest value, the first in a tie."""
    lowest = 0
    for index in range(len(values)):
        if values[index] < values[lowest]:
            lowest = index
    return lowest


@inlined
def _add(values: np.ndarray, factor: float, change: np.ndarray) -> None:
    """values += factor x change"""
    for index in range(len(values)):
        values[index] += factor * change[index]


@inlined
def _fill_in_combination(
    result: np.ndarray, design: np.ndarray, terms: np.ndarray, weights: np.ndarray, factor: float
) -> None:
    """result = factor x weights @ design[terms]"""
    for row in range(len(result)):
        result[row] = 0.0
    for start in range(0, len(terms), 4):
        a, b, c, d = _pick(terms, _four_from(start, len(terms)))
        weight_a, weight_b, weight_c, weight_d = _four_weights_from(start, weights)
        for row in range(len(result)):
            first_pair = weight_a * design[a, row] + weight_b * design[b, row]
            second_pair = weight_c * design[c, row] + weight_d * design[d, row]
            result[row] += factor * (first_pair + second_pair)


@compiled
def _four_weights_from(start: int, weights: np.ndarray) -> Four:
    """Zeros past the end."""
    left = len(weights) - start
    return (
        weights[start],
        weights[start + 1] if left > 1 else 0.0,
        weights[start + 2] if left > 2 else 0.0,
        weights[start + 3] if left > 3 else 0.0,
    )


@inlined
def _fill_in_products(result: np.ndarray, design: np.ndarray, terms: np.ndarray, vector: np.ndarray) -> None:
    """result = design[terms] @ vector"""
    for start in range(0, len(terms), 4):
        positions = _four_from(start, len(terms))
        a, b, c, d = _pick(terms, positions)
        sums = (0.0, 0.0, 0.0, 0.0)
        for row in range(len(vector)):
            sums = _four_plus(sums, vector[row], (design[a, row], design[b, row], design[c, row], design[d, row]))
        for i in range(4):
            result[positions[i]] = sums[i]


@compiled
def _weighted_products(design: np.ndarray, terms: np.ndarray, variance: np.ndarray) -> np.ndarray:
    """(design[terms] x variance) @ design[terms].T

    It is symmetric, so only half is worked out, in blocks of two by four whose sums stay in the CPU's registers.
    """
    size = len(terms)
    products = np.empty((size, size))
    for upper in range(0, size, 2):
        lower = min(upper + 1, size - 1)
        for left in range(0, upper + 1, 4):
            across = _four_from(left, size)
            across_terms = _pick(terms, across)
            upper_sums, lower_sums = _block_of_products(design, terms[upper], terms[lower], across_terms, variance)
            for i in range(4):
                products[upper, across[i]] = products[across[i], upper] = upper_sums[i]
                products[lower, across[i]] = products[across[i], lower] = lower_sums[i]
    return products


@compiled
def _block_of_products(
    design: np.ndarray, upper: int, lower: int, across: FourPositions, variance: np.ndarray
) -> tuple[Four, Four]:
    """The weighted products of the terms `upper` and `lower` with each of four others."""
    a, b, c, d = across
    upper_sums = lower_sums = (0.0, 0.0, 0.0, 0.0)
    for row in range(len(variance)):
        values = (design[a, row], design[b, row], design[c, row], design[d, row])
        upper_sums = _four_plus(upper_sums, variance[row] * design[upper, row], values)
        lower_sums = _four_plus(lower_sums, variance[row] * design[lower, row], values)
    return upper_sums, lower_sums


@compiled
def _four_from(start: int, size: int) -> FourPositions:
    """Four positions in a row. Past the end the last one is repeated, so that every block is whole."""
    last = size - 1
    return start, min(start + 1, last), min(start + 2, last), min(start + 3, last)


@compiled
def _pick(terms: np.ndarray, positions: FourPositions) -> FourPositions:
    return terms[positions[0]], terms[positions[1]], terms[positions[2]], terms[positions[3]]


@compiled
def _four_plus(sums: Four, factor: float, values: Four) -> Four:
    return (
        sums[0] + factor * values[0],
        sums[1] + factor * values[1],
        sums[2] + factor * values[2],
        sums[3] + factor * values[3],
    )


@compiled
def _invert_in_place(matrix: np.ndarray) -> None:
    """Gauss-Jordan elimination. A Hessian is positive definite, so no rows need be exchanged."""
    size = len(matrix)
    pivot_row = np.empty(size)
    for pivot in range(size):
        scale = 1 / max(matrix[pivot, pivot], LEAST_PIVOT)
        for j in range(size):
            pivot_row[j] = matrix[pivot, j] * scale
        for i in range(size):
            factor = matrix[i, pivot]
            for j in range(size):
                matrix[i, j] -= factor * pivot_row[j]
            matrix[i, pivot] = -factor * scale
        for j in range(size):
            matrix[pivot, j] = pivot_row[j]
        matrix[pivot, pivot] = scale
