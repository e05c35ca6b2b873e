"""Guess a department's field from the catalogue's most similar names."""

from collections import Counter, defaultdict
from collections.abc import Iterable

import numpy as np

from admissions.catalogue.names import ENDING, base_name, key, stem

NEIGHBOURS = 7
LEAST_SIMILARITY = 0.2


def nearest(names: list[str], catalogue: Iterable[tuple[str, str]]) -> list[tuple[str, str] | None]:
    """For each name, the field that its most similar catalogue names vote for, with the closest of them.

    `catalogue` gives a name and a field for each known department. None means that nothing is similar enough.
    """
    from sklearn.feature_extraction.text import TfidfVectorizer  # slow to import, and seldom needed

    votes: dict[str, Counter[str]] = defaultdict(Counter)
    examples = {}
    for name, field in sorted(catalogue):
        votes[stem(name)][field] += 1
        examples.setdefault((stem(name), field), name)
    if not votes:
        return [None] * len(names)
    stems = list(votes)
    vectoriser = TfidfVectorizer(analyzer=_grams)
    known = vectoriser.fit_transform(stems)
    found: list[tuple[str, str] | None] = []
    for row in vectoriser.transform([_subject(name) for name in names]) @ known.T:
        tally: dict[str, float] = defaultdict(float)
        closest: dict[str, str] = {}
        for i in np.lexsort((row.indices, -row.data.round(9)))[:NEIGHBOURS]:
            neighbour, similarity = stems[row.indices[i]], row.data[i]
            for field, count in votes[neighbour].items() if similarity >= LEAST_SIMILARITY else ():
                tally[field] += similarity**6 * count / votes[neighbour].total() ** 0.75
                closest.setdefault(field, examples[neighbour, field])
        winner = max(tally, key=tally.__getitem__, default=None)
        found.append(None if winner is None else (winner, closest[winner]))
    return found


def _subject(name: str) -> str:
    """An intake that belongs to no department, such as 旭日招生甲組(電資), has its only clue in the brackets."""
    return stem(name) if ENDING.search(key(base_name(name))) or name.isascii() else key(name)


def _grams(text: str) -> list[str]:
    """Runs of characters, with the ends marked: the last word of a Chinese name says most about its field."""
    marked, sizes = f"^{text}$", (3, 4, 5) if text.isascii() else (1, 2, 3)
    return [marked[i : i + n] for n in sizes for i in range(len(marked) - n + 1) if marked[i : i + n] not in "^$"]
