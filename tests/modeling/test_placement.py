import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from modeling.seats.market.appeal import levels
from modeling.seats.market.placement import place


def students_proposing(lists, liking, seats, other_plans):
    """The other way round, in plain Python: everybody asks their favourite, and each department keeps its best."""
    refused = set()
    while True:
        wanted = {}
        for person, plans in enumerate(other_plans):
            options = [
                d
                for d, listed in enumerate(lists)
                if person in listed and (person, d) not in refused and liking[person, d] > plans
            ]
            if options:
                wanted[person] = max(options, key=lambda d: liking[person, d])
        held = [[person for person in listed if wanted.get(person) == d] for d, listed in enumerate(lists)]
        too_many = {(person, d) for d, people in enumerate(held) for person in people[seats[d] :]}
        if not too_many:
            return held
        refused |= too_many


@given(st.integers(0, 10**6), st.booleans())
def test_it_seats_as_many_as_the_students_own_algorithm_and_goes_no_deeper(seed, one_order_of_merit):
    rng, people, departments = np.random.default_rng(seed), 14, 4
    lists = [rng.permutation(people)[: rng.integers(people)].tolist() for _ in range(departments)]
    lists = [sorted(each) if one_order_of_merit else each for each in lists]
    liking, seats, plans = (
        rng.normal(size=(people, departments)),
        rng.integers(4, size=departments),
        rng.normal(-1, 1, people),
    )
    person, lengths = np.array([p for each in lists for p in each], int), np.array(list(map(len, lists)))
    of_rows = liking[person, np.repeat(np.arange(departments), lengths)]

    filled, last_seated, offers = place(person, of_rows, lengths.cumsum() - lengths, lengths.cumsum(), seats, plans)
    held = students_proposing(lists, liking, seats, plans)
    deepest = [lists[d].index(each[-1]) + 1 if each else 0 for d, each in enumerate(held)]
    assert filled.tolist() == list(map(len, held))  # true of every stable placement
    assert (last_seated == deepest).all() if one_order_of_merit else (last_seated <= deepest).all()
    assert (offers == np.where(filled == seats, last_seated, lengths)).all()


def test_a_private_department_that_is_listed_with_state_ones_is_higher_than_one_that_is_not():
    lists = [[0, 1]] * 20 + [[1, 2]] * 2 + [[2, 3]] * 20
    level, _appeal = levels(np.repeat(np.arange(len(lists)), 2), np.ravel(lists), np.array([True, False, False, False]))
    assert min(level[:2]) > 0 > max(level[2:])
