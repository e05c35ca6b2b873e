"""Guess a department's field from the catalogue's most similar names."""

import re
from collections import defaultdict
from collections.abc import Iterable

import numpy as np

from admissions.catalogue.names import ENDING, base_name, key, stem

SHARPNESS = 3  # a name half as similar has an eighth of the say
DOUBT = 0.1  # a vote for "nothing is similar"
LEAST_SHARE = 0.2


def nearest(
    names: list[str], catalogue: Iterable[tuple[str, str]], least_share: float = LEAST_SHARE
) -> list[tuple[str, str] | None]:
    """For each name, the field that similar catalogue names vote for, with the closest of them.

    `catalogue` gives a name and a field for each known department. The answer is None where no field gets
    `least_share` of the votes.
    """
    from sklearn.feature_extraction.text import TfidfVectorizer  # slow to import, and seldom needed

    voters: dict[tuple[str, str], list[str]] = defaultdict(list)
    for name, field in sorted(catalogue):
        voters[stem(name), field].append(name)
    fields, ballot = np.unique([field for _, field in voters], return_inverse=True)
    weights = np.sqrt([len(group) for group in voters.values()])
    examples = [min(group, key=len) for group in voters.values()]
    vectoriser = TfidfVectorizer(analyzer=_grams)
    known = vectoriser.fit_transform([subject for subject, _ in voters])
    found: list[tuple[str, str] | None] = []
    for row in vectoriser.transform([_subject(name) for name in names]) @ known.T:
        tally = np.bincount(ballot[row.indices], row.data**SHARPNESS * weights[row.indices], len(fields))
        if tally.max() > least_share * (tally.sum() + DOUBT):
            closest = row.indices[(row.data * (ballot[row.indices] == tally.argmax())).argmax()]
            found.append((str(fields[tally.argmax()]), examples[closest]))
        else:
            found.append(None)
    return found


def _subject(name: str) -> str:
    """An intake that belongs to no department, such as 旭日招生甲組(電資), has its only clue in the brackets."""
    base = base_name(name)
    if not re.search("招生|組$", base) or ENDING.search(key(base)):
        return stem(name)
    clue = stem(name.removeprefix(base).strip(" ()（）")) if base != name else ""
    return clue if len(clue) > 1 and not re.fullmatch(".組", clue) else ""


def _grams(text: str) -> list[str]:
    """Runs of characters, with the ends marked: the last word of a Chinese name says most about its field."""
    if not text:
        return []
    marked, sizes = f"^{text}$", (3, 4, 5) if text.isascii() else (1, 2, 3)
    return [marked[i : i + n] for n in sizes for i in range(len(marked) - n + 1) if marked[i : i + n] not in "^$"]
