from dataclasses import replace
from itertools import product

import msgspec
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import approx_fprime
from sklearn.ensemble import HistGradientBoostingClassifier

from modeling import backtest, stages, synthetic
from modeling.choice import fitting, utility
from modeling.choice.contests import Contests, Rivals
from modeling.choice.features import chance_by_logit
from modeling.choice.history import read_history
from modeling.choice.model import ChoiceRanker
from modeling.choice.signals import read_signals
from modeling.choice.table import ChoiceTable
from modeling.choice.trees import BINS, BoostedTrees
from modeling.market import ACCEPTED, TRAITS
from modeling.pieces import Piece, pack, unpack
from modeling.ranker import SCORES
from modeling.rankers import scoring_task
from modeling.results import Explanation, Stage
from modeling.settings import Settings
from tests.support.markets import rankings, synthetic_market

SIZE = synthetic.Size(departments=8, applications=2500, years=3)


@pytest.fixture(scope="module")
def market():
    return synthetic_market(SIZE, seed=2)


def at(market, hidden):
    return stages.hide_decisions(market, (market.choices["year"] == 2026).to_numpy() & hidden)


def scored(market):
    return pd.concat(
        r.rows.assign(department=r.department, explanation=r.explanations)
        for r in rankings(ChoiceRanker(), market, 2026, Settings())
    )


def judged(market, rows):
    return backtest.evaluate(backtest.beside_outcomes(rows, backtest.outcomes(market, 2026))).university


@pytest.fixture(scope="module")
def informed(market):
    return scored(market)


def test_it_beats_last_years_yield_and_learns_from_decisions(market, informed):
    early, late = judged(market, scored(at(market, True))), judged(market, informed)
    assert 0.58 < early.auc < late.auc - 0.03
    assert late.log_loss < early.log_loss < early.baseline_log_loss
    assert late.calibration_error < 0.05


def test_quotas_are_never_features_and_the_same_data_gives_the_same_numbers(market, informed):
    pd.testing.assert_frame_equal(
        scored(replace(market, quotas=market.quotas.assign(quota=1.0))), informed, check_exact=True
    )


def test_an_applicant_takes_one_seat_at_most(market, informed):
    rows = informed.merge(market.choices)
    seats = rows[rows["decision"] == ACCEPTED].groupby("applicant")["probability"].agg(["sum", "size"])
    assert seats["size"].max() > 1
    assert seats["sum"].max() <= 1 + 1e-9


def test_reasons_and_destinations_come_from_the_applicants_own_list(market, informed):
    lists = market.choices.groupby("applicant")["department"].agg(set)
    for row in informed.itertuples():
        places = {place.department_id: place.probability for place in row.explanation.elsewhere}
        assert set(places) <= (lists[row.applicant] - {row.department}) | {None}
        assert sum(places.values()) <= 1 - row.probability + 0.005
        assert all(
            reason.rival_id in lists[row.applicant] and reason.effect < 0
            for reason in row.explanation.reasons
            if reason.topic == "rival"
        )
    effects = informed["explanation"].map(lambda each: sum(r.effect for r in each.reasons if r.topic != "rival"))
    assert np.corrcoef(effects, informed["probability"])[0, 1] > 0.7


def test_explanations_hold_plain_numbers(informed):
    explanations = informed["explanation"].tolist()
    assert msgspec.json.decode(msgspec.json.encode(explanations), type=list[Explanation]) == explanations


def test_a_replay_from_bytes_gives_scores_alone_even_if_no_trait_or_location_is_known():
    small = synthetic_market(synthetic.Size(2, 200, 2), change=lambda c: c.assign(location=None))
    bare = replace(small, departments=small.departments.assign(**dict.fromkeys(TRAITS, "")))
    (piece,) = ChoiceRanker().split(scoring_task(bare, 2026, Settings()))
    departments = ChoiceRanker().solve(Piece(None, unpack(pack(piece.arrays)), replay=True), 2026, Settings())
    assert [each.explanations for each in departments] == [None, None]
    for each in departments:
        pd.testing.assert_frame_equal(each.rows, SCORES.conform(each.rows))
        assert each.rows["probability"].between(0, 1).all()


def test_a_higher_place_in_our_order_means_more_rivals(informed):
    assert np.median([explanation.curve.slope for explanation in informed["explanation"]]) < -0.1


def test_each_department_has_its_own_stage_and_the_replay_copies_it(market):
    first = market.own()["department"].min()
    trickle = at(market, (market.choices["department"] != first).to_numpy())
    stage_of = {department: each.stage for department, each in stages.department_stages(trickle, 2026).items()}
    assert (stage_of.pop(first), set(stage_of.values())) == (Stage.OURS, {Stage.LISTS})
    assert {each.stage for each in stages.department_stages(market, 2026).values()} == {Stage.EVERYBODY}
    replayed = stages.replay(trickle, 2025, 2026).choices
    last = replayed[replayed["year"] == replayed["year"].max()]
    assert (set(last["year"]), set(last["department"][last["decision"] > 0])) == ({2025}, {first})
    assert last[["offered", "enrolled"]].isna().all(axis=None)


@pytest.mark.parametrize(
    "change",
    [
        lambda c: c[c["year"] >= 2025],
        lambda c: c[(c["year"] == 2026) | ((c["department"] != "中國文學學系") & (c["institution"] != "松濤大學"))],
        lambda c: c.assign(offered=None),
        lambda c: c.assign(
            **{
                name: c[name].where(c["institution"] == synthetic.OURS)
                for name in ("decision", "position", "offered", "enrolled")
            }
        ),
    ],
    ids=["one past year", "a new department and an unseen rival", "no offered column", "only our own results"],
)
def test_it_works_on_what_an_office_may_have(change, monkeypatch):
    monkeypatch.setattr("modeling.choice.effort.MOST_BLEND_TREES", 80)  # for speed
    poorer = synthetic_market(SIZE, change=change)
    rows = scored(poorer)
    assert len(rows) == (poorer.own()["year"] == 2026).sum()
    assert judged(poorer, rows).auc > 0.65


def test_a_handful_of_applicants_is_enough_to_run():
    tiny = synthetic_market(synthetic.Size(1, 12, 2), change=lambda c: c[c["institution"] == synthetic.OURS])
    assert scored(tiny)["probability"].between(0, 1).all()


@given(st.floats(-3, 3), st.lists(st.tuples(st.floats(-3, 3), st.floats(0, 1)), max_size=4))
def test_the_integral_is_the_average_over_every_set_of_offers(ours, rivals):
    appeal, chance = np.array(rivals).reshape(-1, 2).T
    exact = sum(
        np.where(made, chance, 1 - chance).prod() * np.exp(ours) / (1 + np.exp(ours) + np.exp(appeal) @ np.array(made))
        for made in product([0, 1], repeat=len(rivals))
    )
    first = np.zeros(len(rivals), int)
    against = Rivals(contest=first, row=first, utility=appeal, ease=appeal, offer_chance=chance)
    contests = Contests(np.zeros(1, int), {"utility": np.array([ours])}, against)
    assert chance_by_logit(contests)[0] == pytest.approx(exact, abs=0.003)


@pytest.fixture
def objective():
    tiny = synthetic_market(
        synthetic.Size(2, 40, 2), change=lambda c: c.assign(enrolled=c["enrolled"].mask(c.index % 7 == 0))
    )
    table = ChoiceTable(tiny.before_outcomes(2026), 2026)
    return utility.Objective(table, utility.Design(table, read_signals(table)), table.weight)


def test_the_logits_gradient_agrees_with_finite_differences(objective):
    unit = objective.curvature() ** -0.5
    point = np.random.default_rng(0).normal(0, 0.3, len(unit))
    numerical = approx_fprime(point, lambda scaled: objective.value_and_gradient(scaled * unit)[0], 1e-3)
    np.testing.assert_allclose(objective.value_and_gradient(point * unit)[1] * unit, numerical, atol=0.01)


@pytest.mark.parametrize("iterations", [2, 1000], ids=["stopped early", "run until rounding stops it"])
def test_a_fit_that_stops_without_converging_is_still_used(objective, monkeypatch, iterations):
    monkeypatch.setattr(fitting, "ITERATIONS", iterations)
    weights = fitting.fit_weights(objective)
    assert objective.value_and_gradient(weights)[0] < objective.value_and_gradient(0 * weights)[0]


@pytest.mark.parametrize("factor", [-1, np.nan], ids=["uphill", "not a number"])
def test_a_fit_that_breaks_down_raises(objective, monkeypatch, factor):
    sound = objective.value_and_gradient
    monkeypatch.setattr(
        objective, "value_and_gradient", lambda weights: (sound(weights)[0], factor * sound(weights)[1])
    )
    with pytest.raises(fitting.FitError):
        fitting.fit_weights(objective)


def test_a_past_applicants_utilities_owe_nothing_to_their_own_outcome():
    known = synthetic_market(synthetic.Size(2, 200, 2)).before_outcomes(2026)
    is_first = (known.choices["applicant"] == known.choices["applicant"].iloc[0]).to_numpy()

    def utilities(enrolled):
        choices = known.choices.copy()
        choices.loc[is_first, "offered"] = 1.0
        choices.loc[is_first, "enrolled"] = 0.0
        choices.loc[0, "enrolled"] = enrolled
        table = ChoiceTable(replace(known, choices=choices), 2026)
        return read_history(table, read_signals(table))["utility"]

    came, declined = utilities(1.0), utilities(0.0)
    np.testing.assert_array_equal(came[is_first], declined[is_first])
    assert (came != declined).any()


def test_the_quick_trees_give_scikit_learns_own_answers(monkeypatch):
    monkeypatch.setattr("modeling.choice.columns.BATCH_ROWS", 700)
    rng = np.random.default_rng(0)
    x = rng.normal(size=(2000, 4)).astype(np.float32)
    x[:, 1] = x[:, 1].round()
    x[rng.random(len(x)) < 0.2, 2] = np.nan
    y = np.where(np.isnan(x[:, 2]), 1, x[:, 2]) + x[:, 0] * x[:, 1] + rng.normal(size=len(x)) > 0
    weight = rng.uniform(0.5, 1, len(x))
    trees = BoostedTrees(HistGradientBoostingClassifier(max_iter=20), list(x.T), y, weight)
    plain = HistGradientBoostingClassifier(max_iter=20, max_bins=BINS).fit(x, y, sample_weight=weight)
    x[::9, 0] = np.nan  # in a column that had no gaps to learn from
    np.testing.assert_allclose(trees.predict(list(x.T)), plain.decision_function(x), atol=1e-9)
