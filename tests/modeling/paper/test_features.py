from math import log

import pytest

from modeling.paper.features import combination, list_features
from tests.support.frames import market_of_frames

COLUMNS = ("institution", "department", "college", "domain", "subdomain", "city", "sector", "kind")
PROGRAMMES = [
    dict(zip(COLUMNS, row, strict=True))
    for row in [
        ("Us", "Law", "Law", "Business", "042", "Taipei", "private", "general"),
        ("Us", "Finance", "Management", "Business", "041", "Taipei", "private", "general"),
        ("Us", "Accounting", "Management", "Business", "041", "Taipei", "private", "general"),
        ("State", "Physics", "Science", "Science", "053", "Tainan", "public", "general"),
        ("Tech", "Mystery", "", "", "", "", "", "vocational"),
    ]
]


def entropy(*sizes):
    return -sum(size / sum(sizes) * log(size / sum(sizes)) for size in sizes)


@pytest.fixture
def features():
    rows = [{"year": 2020, "applicant": "a"} | p for p in PROGRAMMES] + [
        {"year": 2020, "applicant": "b"} | PROGRAMMES[0]
    ]
    return list_features(market_of_frames(rows, PROGRAMMES))


def test_every_feature_of_a_list_worked_out_on_paper(features):
    expected = {
        "choices": 5,
        "universities": 3,
        "private_universities": 1,
        "kinds": 2,
        "general_universities": 2,
        "colleges": 3,
        "domains": 2,
        "subdomains": 3,
        "private_share": 3 / 4,
        "university_entropy": entropy(3, 1, 1),
        "college_entropy": entropy(2, 1, 1),
        "domain_entropy": entropy(3, 1),
        "subdomain_entropy": entropy(2, 1, 1),
        "city_entropy": entropy(3, 1),
        "own_choices": 3,
        "own_share": 3 / 5,
        "own_colleges": 2,
        "own_domains": 1,
        "own_subdomains": 2,
        "own_college_entropy": entropy(2, 1),
        "own_domain_entropy": 0,
        "own_subdomain_entropy": entropy(2, 1),
        "count:Law": 1,
        "count:Management": 2,
        "share:Law": 1 / 3,
        "share:Management": 2 / 3,
    }
    assert list(features) == list(expected)
    assert features.iloc[0].to_dict() == pytest.approx(expected)


def test_a_single_choice_has_no_diversity(features):
    assert features.iloc[1].filter(like="entropy").tolist() == [0] * 8
    assert features.iloc[1][["own_share", "share:Law", "share:Management"]].tolist() == [1, 1, 0]


def test_combinations(features):
    assert combination("A", list(features)) == list(range(14))
    assert combination("B", list(features)) == [0, *range(14, 26)]
    assert combination("C", list(features)) == list(range(26))
