"""Guess a department's field from the catalogue's most similar names.

Names are compared by the runs of characters that they share (TF-IDF, cosine). Every subject in the catalogue votes for
its field, with more say the more similar it is and the more departments teach it.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
lazy from scipy.sparse import csr_array  # slow to import, and seldom needed

from admissions.catalogue.names import ENDING, base_name, key, stem

SHARPNESS = 3  # a name half as similar has an eighth of the say
DOUBT = 0.1  # a vote for "nothing is similar"
LEAST_SHARE = 0.2
# A Chinese character says about as much as a few letters do.
CHINESE_RUN_LENGTHS = (1, 2, 3)
LATIN_RUN_LENGTHS = (3, 4, 5)
START = "^"
END = "$"
INTAKE = re.compile("招生|組$")
NUMBERED_GROUP = re.compile(".組")  # 甲組, A組


class Guess(NamedTuple):
    field: str
    closest_name: str  # of the catalogue's departments in that field


@dataclass(frozen=True)
class Voters:
    """One voter for each subject and field in the catalogue. All but `fields` have an item for each voter."""

    fields: np.ndarray
    subjects: list[str]
    field_indexes: np.ndarray
    weights: np.ndarray
    shortest_names: list[str]

    @classmethod
    def from_catalogue(cls, catalogue: Iterable[tuple[str, str]]) -> Voters:
        names_of_voter: dict[tuple[str, str], list[str]] = defaultdict(list)
        for name, field in sorted(catalogue):
            names_of_voter[stem(name), field].append(name)
        fields, field_indexes = np.unique([field for _subject, field in names_of_voter], return_inverse=True)
        return cls(
            fields=fields,
            subjects=[subject for subject, _field in names_of_voter],
            field_indexes=field_indexes,
            # By the square root, so that a common subject does not drown a closer but rarer one.
            weights=np.sqrt([len(names) for names in names_of_voter.values()]),
            shortest_names=[min(names, key=len) for names in names_of_voter.values()],
        )

    def vote(self, voter_indexes: np.ndarray, similarities: np.ndarray, least_share: float) -> Guess | None:
        """Among the voters that have anything in common with a name."""
        their_fields = self.field_indexes[voter_indexes]
        votes = similarities**SHARPNESS * self.weights[voter_indexes]
        tally = np.bincount(their_fields, weights=votes, minlength=len(self.fields))
        winner = tally.argmax()
        if tally[winner] <= least_share * (tally.sum() + DOUBT):
            return None
        closest = voter_indexes[np.where(their_fields == winner, similarities, 0).argmax()]
        return Guess(str(self.fields[winner]), self.shortest_names[closest])


def nearest(
    names: list[str], catalogue: Iterable[tuple[str, str]], least_share: float = LEAST_SHARE
) -> list[Guess | None]:
    """A guess for each name, or None where no field gets `least_share` of the votes.

    `catalogue` gives a name and a field for each known department.
    """
    voters = Voters.from_catalogue(catalogue)
    subjects = [character_runs(_subject_of(name)) for name in names]
    similarities = cosines(subjects, [character_runs(subject) for subject in voters.subjects])
    return [voters.vote(row.indices, row.data, least_share) for row in similarities]


def cosines(texts: list[list[str]], known_texts: list[list[str]]) -> csr_array:
    """A row for each text and a column for each known one, with the runs weighted by how rare they are among the known.

    These are the weights of scikit-learn's `TfidfVectorizer`, which takes longer to import than a national list to read.
    """
    texts_with = Counter(run for runs in known_texts for run in dict.fromkeys(runs))
    column_of = {run: column for column, run in enumerate(texts_with)}
    rarity = 1 + np.log((1 + len(known_texts)) / (1 + np.array(list(texts_with.values()))))

    def unit_vectors(of_texts: list[list[str]]) -> csr_array:
        cells = [(row, column_of[run]) for row, runs in enumerate(of_texts) for run in runs if run in column_of]
        rows, columns = np.array(cells, dtype=int).reshape(-1, 2).T
        vectors = csr_array((rarity[columns], (rows, columns)), shape=(len(of_texts), len(column_of)))  # repeats add up
        vectors.data /= np.repeat(np.sqrt(vectors.power(2).sum(axis=1)), np.diff(vectors.indptr))
        return vectors

    return unit_vectors(texts) @ unit_vectors(known_texts).T


def _subject_of(name: str) -> str:
    """An intake that belongs to no department, such as 旭日招生甲組(電資), has its only clue in the brackets."""
    base = base_name(name)
    is_intake = INTAKE.search(base) and not ENDING.search(key(base))
    if not is_intake:
        return stem(name)
    if base == name:
        return ""
    clue = stem(name.removeprefix(base).strip(" ()（）"))
    says_something = len(clue) > 1 and not NUMBERED_GROUP.fullmatch(clue)
    return clue if says_something else ""


def character_runs(subject: str) -> list[str]:
    """With the ends marked, since the last word of a Chinese name says most about its field."""
    if not subject:
        return []
    marked = START + subject + END
    lengths = LATIN_RUN_LENGTHS if subject.isascii() else CHINESE_RUN_LENGTHS
    runs = [marked[start : start + length] for length in lengths for start in range(len(marked) - length + 1)]
    return [run for run in runs if run not in (START, END)]
