"""When two spellings are one name, and which part of a name is a track."""

import re
import unicodedata
from functools import lru_cache

# A department's name followed by a track's, or else any name followed by brackets. 系統 is a word, and ends no name.
TRACK = re.compile(
    r"""(?P<base>.+?(?:學系(?!統)|學位學程|學士班)|.+?系(?!統))(?P<track>\W.+|.+[組班類區園生)）])
      | (?P<before_bracket>[^(（]+?)\s*[(（].+[)）]""",
    re.VERBOSE,
)
# The words that say what sort of unit it is, and nothing about its subject.
ENDING = re.compile(
    r"(?:全英語|英語|國際|進修)?(?:[學碩博]士)?(?:學位學程|學士班|碩士班|博士班|學程|研究所|學系|系|科)$"
)


@lru_cache(maxsize=100_000)
def key(name: str) -> str:
    """Width, case, spaces, punctuation and 臺/台 make no difference; every letter, digit and plus sign does."""
    folded = unicodedata.normalize("NFKC", name).casefold().replace("台", "臺")
    without_punctuation = re.sub(r"[^\w+#]|_", "", folded)
    return without_punctuation or folded.strip()


@lru_cache(maxsize=10_000)
def school_key(name: str) -> str:
    """Also without 國立, 私立 or the name of the foundation that owns it."""
    return re.sub(r"^(?:.*財團法人)?(?:國立|私立)?(?=.)", "", key(name))


@lru_cache(maxsize=100_000)
def base_name(name: str) -> str:
    """The department that a track belongs to: 資訊工程學系 for 資訊工程學系(APCS組). Otherwise the name itself."""
    match = TRACK.fullmatch(name)
    if match is None:
        return name
    return (match["base"] or match["before_bracket"]).strip()


def is_within(short: str, full: str) -> bool:
    """Whether its characters all come in the other, in order, as those of a short form do."""
    rest = iter(full)
    return all(character in rest for character in short)


@lru_cache(maxsize=100_000)
def stem(name: str) -> str:
    """The subject alone: 資訊工程 for 資訊工程系 and for 資訊工程學系甲組."""
    base = key(base_name(name))
    return ENDING.sub("", base) or base
