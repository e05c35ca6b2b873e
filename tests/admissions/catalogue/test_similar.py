import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from sklearn.feature_extraction.text import TfidfVectorizer

from admissions.catalogue.similar import character_runs, cosines, nearest


def subjects(alphabet, least_length):
    return st.lists(st.text(alphabet, min_size=least_length, max_size=6), min_size=1, max_size=8)


@given(subjects("資訊工程法律ab", 0), subjects("資訊工程ab", 1))
def test_cosines_agree_with_scikit_learn(asked, known):
    vectoriser = TfidfVectorizer(analyzer=character_runs).fit(known)
    expected = vectoriser.transform(asked) @ vectoriser.transform(known).T
    found = cosines(list(map(character_runs, asked)), list(map(character_runs, known)))
    np.testing.assert_allclose(found.toarray(), expected.toarray())


def test_a_name_with_nothing_in_common_gets_no_guess():
    alike, unlike = nearest(["資訊工程與應用學系", "舞蹈學系"], [("資訊工程學系", "0613"), ("法律學系", "0421")])
    assert alike == ("0613", "資訊工程學系")
    assert unlike is None
