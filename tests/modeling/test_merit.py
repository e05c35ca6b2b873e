import pandas as pd
from hypothesis import given
from hypothesis import strategies as st

from admissions.models import named_scores
from modeling.seats.merit import NamedScore, places_by_score, places_by_standing

scores = st.integers(0, 3).map(float)


@given(st.lists(st.tuples(scores, scores, scores), max_size=30))
def test_a_place_is_one_more_than_the_people_ahead(people):
    places = places_by_score(
        [each[0] for each in people], [[NamedScore("a", a), NamedScore("b", b)] for _, a, b in people]
    )
    assert places.tolist() == [1 + sum(other > each for other in people) for each in people]


@given(st.lists(st.tuples(scores, st.none() | scores), max_size=12), st.randoms(use_true_random=False))
def test_the_order_of_the_rows_decides_nothing_and_a_higher_total_always_wins(people, chance):
    def places(rows):
        return set(
            zip(rows, places_by_score([t for t, _ in rows], [[NamedScore("a", a)] for _, a in rows]), strict=True)
        )

    found = places(people)
    assert found == places(chance.sample(people, len(people)))
    assert all(place < other_place for each, place in found for other, other_place in found if each[0] > other[0])


def test_tie_breaks_of_different_names_decide_nothing():
    assert places_by_score([1, 1], [[NamedScore("a", 1)], [NamedScore("b", 2)]]).tolist() == [1, 1]


def test_the_accepted_come_first_and_whoever_has_no_standing_has_no_place():
    decisions = pd.Series(["waitlisted", "accepted", "rejected", "waitlisted", "accepted", None])
    assert places_by_standing(decisions, pd.Series([1, 2, None, 1, 1, 9])).to_dict() == {0: 3, 1: 2, 3: 3, 4: 1, 5: 5}


@given(
    st.lists(
        st.builds(
            NamedScore, st.text("面試 ,–.1", min_size=1), st.none() | st.integers(0, 10**6).map(lambda n: n / 1000)
        )
    )
)
def test_tie_breaks_come_back_from_their_text(named):
    assert named_scores.from_text(named_scores.as_text(named)) == named
