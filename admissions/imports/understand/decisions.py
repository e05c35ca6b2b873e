"""Decisions as offices write them: 正取, 備37, 原住民-備1, waitlisted 4, or an interview date while there is none."""

import re
import unicodedata
from typing import NamedTuple

from admissions.catalogue import taiwan
from admissions.imports.messages import Problem
from admissions.imports.understand import cells


class Result(NamedTuple):
    decision: str | None = None
    position: int | None = None
    pool: str | None = None
    pending: bool = False


DASH = r"[-－–—:：\s]"
_POOL_WORD = "外加名額|外加|原住民生?|離島生?|新住民|身心障礙|願景計畫|" + "|".join(
    c.replace("臺", "[臺台]") for c in taiwan.COUNTIES
)
_POOL = rf"(?:{_POOL_WORD})(?:{DASH}?(?:{_POOL_WORD})|[(（][^()（）]{{1,12}}[)）]){{0,2}}"
_STATUS = r"""
      (?P<rejected>[未不]予?錄取|落榜|未通過|未達\w{0,4}標準|reject(?:ed)?|not[ ]?(?:accepted|admitted)|denied)
    | (?P<withdrawn>已?放棄\w{0,4}|缺考|未到考|撤回|withdra?[we]n?|absent)
    | (?P<pending>[未待]\w?(?:放榜|公告|公布)|待定|pending|(?:\d{2,4}[./年-])?\d{1,2}[./月-]\d{1,2}[\d./、,，~至月日\ :-]*)
    | (?:(?P<accepted>正取?生?|錄取|accept(?:ed)?|admit(?:ted)?)|(?P<waitlisted>備取?生?|候補|wait(?:ing)?[-_\ ]?list(?:ed)?))
      [\s第\#(（]*(?:(?P<position>\d{1,6})\s*名?(?:[)）])?)?
"""
_RESULT = rf"(?:(?P<pool>{_POOL}){DASH}*)?(?:{_STATUS})(?:\s*[(（](?P<pool_after>{_POOL})[)）])?"
WHOLE = re.compile(_RESULT + r"[.。]?", re.VERBOSE | re.IGNORECASE)
SUFFIX = re.compile(
    rf"(?:{DASH}+|\s*(?P<bracket>[(（\[])|(?<=[系組班程)）]))(?:{_RESULT}(?(bracket)[)）\]]?))$ | [-－](?P<only_pool>{_POOL})$",
    re.VERBOSE | re.IGNORECASE,
)
LETTERS = {"a": "accepted", "w": "waitlisted", "r": "rejected"}


def _result(match: re.Match[str]) -> Result:
    found = match.groupdict()
    decision = next((name for name in ("accepted", "waitlisted", "rejected", "withdrawn") if found[name]), None)
    position = int(found["position"]) if found["position"] else None
    if position == 0:
        raise Problem("bad_position")
    return Result(
        decision,
        position,
        pool(found["pool"] or found["pool_after"] or found.get("only_pool") or ""),
        bool(found["pending"]),
    )


def result(cell: str) -> Result:
    """A cell that holds only a result."""
    value = cells.tidy(unicodedata.normalize("NFKC", cell))
    if cells.BLANK.fullmatch(value):
        return Result()
    if match := WHOLE.fullmatch(LETTERS.get(value.lower(), value)):
        return _result(match)
    raise Problem("bad_decision")


def split_result(text: str) -> tuple[str, Result]:
    """A choice's name, and the result written after it if there is one."""
    match = SUFFIX.search(text, 1)
    name = text[: match.start()] if match else text
    if re.search(
        r"[-－](?:\w{0,6}[-－])?\w{0,6}(?:[正備]取|[正備]\d|錄取|遞補|通過|審[核查]|[面甄]試|篩選|報到|分發)", name
    ):
        raise Problem("bad_decision")
    return name, _result(match) if match else Result()


def ends_in_decision(text: str) -> bool:
    match = SUFFIX.search(text, 1)
    return bool(match and (match["accepted"] or match["waitlisted"]))


def position(cell: str) -> int | None:
    try:
        number = result(cell).position if re.search("[正備]", cell) else cells.count(cell)
    except Problem:
        number = 0
    if number == 0:
        raise Problem("bad_position")
    return number


def pool(cell: str) -> str | None:
    name = cells.text(unicodedata.normalize("NFKC", cell).replace("台", "臺")) or ""
    answer = cells.FLAGS.get(name.lower())
    if cells.BLANK.fullmatch(name) or answer == "no" or re.fullmatch("一般(生|名額|考生)?|regular|general", name, re.I):
        return None
    return "外加" if answer or name == "外加名額" else name
