"""Decisions as offices write them: 正取, 備37, 原住民-備1, waitlisted 4, or an interview date while there is none."""

import re
import unicodedata
from typing import NamedTuple

from admissions.catalogue import taiwan
from admissions.imports.messages import Problem
from admissions.imports.understand import cells
from modeling.market import DECISIONS


class Result(NamedTuple):
    """What one choice came to. It is `pending` where the cell says that there is no decision yet.

    The last three are for the words that name another step of the season, and not a decision.
    """

    decision: str | None = None
    position: int | None = None
    pool: str | None = None
    pending: bool = False
    paid: bool | None = None
    attended: bool | None = None
    gave_up: bool | None = None


DASH = r"[-－–—:：\s]"
# An extra quota is named for whom it is kept, or for their county: 原住民, 外加-離島, 離島(金門縣).
_COUNTY = "|".join(county.replace("臺", "[臺台]") for county in taiwan.COUNTIES)
_POOL_WORD = f"外加名額|外加|原住民生?|離島生?|新住民|身心障礙|願景計畫|{_COUNTY}"
_POOL = rf"(?:{_POOL_WORD})(?:{DASH}?(?:{_POOL_WORD})|[(（][^()（）]{{1,12}}[)）]){{0,2}}"
# Each group that holds a decision has that decision's name.
_GAVE_UP = r"(?:已|聲明|自願)?放棄(?:入學|報到|就讀|註冊)(?:資格)?|gave[ _]?up"
_REMARK = "[已未]報到|已遞補|已分發|增額(?:錄取)?|同分(?:增額|錄取)?"  # beside a decision, which it leaves as it is
_STEP = rf"(?P<gave_up>{_GAVE_UP})|(?P<absent>缺考|未到考|absent)|(?P<unpaid>未繳費)"
_STATUS = (
    _STEP
    + r"""
    | (?P<rejected>[未不無]予?錄取|未獲錄取|落榜|落選?|未通過|未達\w{0,4}標準|reject(?:ed)?|not[ ]?(?:accepted|admitted)|denied)
    | (?P<withdrawn>已?放棄\w{0,4}|撤回|withdra?[we]n?)
    | (?P<pending>[未待]\w?(?:放榜|公告|公布)|待定|沒有選擇志願|未選填志願|pending|(?:\d{2,4}[./年-])?\d{1,2}[./月-]\d{1,2}[\d./、,，~至月日\ :-]*)
    | (?:(?P<accepted>正取?生?|錄取|accept(?:ed)?|admit(?:ted)?)|(?P<waitlisted>備取?生?|候補|wait(?:ing)?[-_\ ]?list(?:ed)?))
      [\s第\#(（]*(?:(?P<position>\d{1,6}|[一二三四五六七八九十百零〇]{1,6})\s*名?(?:[)）])?)?
"""
)
_RESULT = rf"(?:(?P<pool>{_POOL}){DASH}*)?(?:{_STATUS})(?:\s*[(（](?P<pool_after>{_POOL})[)）])?"
_RESULT += rf"(?:[(（,，、/\s-]*(?:(?P<then_gave_up>{_GAVE_UP})|{_REMARK})[)）]?)?"  # 正取1(放棄入學)
STEP_ALONE = re.compile(rf"(?:{_STEP})[.。]?", re.IGNORECASE)
RESULT_ALONE = re.compile(_RESULT + r"[.。]?", re.VERBOSE | re.IGNORECASE)
# After a dash, in brackets, or straight after a word that ends a department's name. A pool may follow a dash alone.
RESULT_AFTER_NAME = re.compile(
    rf"(?:{DASH}+|\s*(?P<bracket>[(（\[])|(?<=[系組班程)）]))(?:{_RESULT}(?(bracket)[)）\]]?))$ | [-－](?P<only_pool>{_POOL})$",
    re.VERBOSE | re.IGNORECASE,
)
# Words about selection after a dash: a result that was not understood, which must not become part of a name.
UNKNOWN_RESULT_AFTER_NAME = re.compile(
    r"[-－](?:\w{0,6}[-－])?\w{0,6}(?:[正備]取|[正備]\d|錄取|遞補|通過|審[核查]|[面甄]試|篩選|報到|分發)"
)
REGULAR_POOL = re.compile(
    "(一般|普通)(生|組|名額|考生|招生|身[分份])?|招生(名額)?|(核定|正規|內含)名額|非外加|regular|general", re.IGNORECASE
)
UNNAMED_EXTRA_POOL = "外加"

DECORATION = re.compile(r"[👑★☆✅🏆🎉⭐\ufe0f]")  # with which cross-check sites mark a result
SPACE_IN_CHINESE = re.compile(r"(?<=[一-鿿]) (?=[一-鿿])")  # which spreads a word over its cell
DIGITS = {character: value for value, character in enumerate("零一二三四五六七八九")} | {"〇": 0}
LETTERS = {"a": "accepted", "w": "waitlisted", "r": "rejected"}


def is_result(text: str) -> bool:
    return RESULT_ALONE.fullmatch(DECORATION.sub("", text).strip()) is not None


def is_decision(text: str) -> bool:
    return is_result(text) and result(text).decision is not None


def result(cell: str) -> Result:
    """A cell that holds only a result."""
    value = SPACE_IN_CHINESE.sub("", cells.plain(DECORATION.sub("", cell)))
    if cells.BLANK.fullmatch(value):
        return Result()
    if match := RESULT_ALONE.fullmatch(LETTERS.get(value.lower(), value)):
        return _matched_result(match)
    raise Problem("bad_decision")


def step_alone(cell: str) -> Result | None:
    """For a cell of any column: its Result if it holds only a word such as 缺考 or 放棄入學."""
    return result(cell) if not cell.isdigit() and STEP_ALONE.fullmatch(cells.plain(cell)) else None


def split_result(text: str) -> tuple[str, Result]:
    """A choice's name, and the result written after it if there is one."""
    text = DECORATION.sub("", text).strip()
    match = _search_after_name(text)
    name = text[: match.start()] if match else text
    if UNKNOWN_RESULT_AFTER_NAME.search(name):
        raise Problem("bad_decision")
    if match is None:
        return name, Result()
    return name, _matched_result(match)


def ends_in_decision(text: str) -> bool:
    match = _search_after_name(text)
    return bool(match and (match["accepted"] or match["waitlisted"]))


def _search_after_name(text: str) -> re.Match[str] | None:
    return RESULT_AFTER_NAME.search(text, pos=1)  # a name has at least one character


def _matched_result(match: re.Match[str]) -> Result:
    groups = match.groupdict()
    stated_position = _whole_number(groups["position"]) if groups["position"] else None
    if stated_position == 0:
        raise Problem("bad_position")
    pool_name = groups["pool"] or groups["pool_after"] or groups.get("only_pool") or ""
    return Result(
        decision=next((decision for decision in DECISIONS if groups[decision]), None),
        position=stated_position,
        pool=pool(pool_name),
        pending=bool(groups["pending"]),
        paid=False if groups["unpaid"] else None,
        attended=False if groups["absent"] else None,
        gave_up=True if groups["gave_up"] or groups["then_gave_up"] else None,
    )


def _whole_number(numeral: str) -> int:
    """12, 十二 or 一二."""
    if numeral.isdecimal():
        return int(numeral)
    tens_and_hundreds, digits = 0, 0
    for character in numeral:
        if character in DIGITS:
            digits = 10 * digits + DIGITS[character]
        else:
            tens_and_hundreds, digits = tens_and_hundreds + (digits or 1) * {"十": 10, "百": 100}[character], 0
    return tens_and_hundreds + digits


def standing(cell: str) -> Result:
    """A cell under a header of positions. One such as 備12 gives the decision too. A lookup gives 0 for none."""
    if re.search("[正備]|錄取", cell) and is_result(cells.plain(cell)):
        return result(cell)
    return Result(position=0 if cell.strip() == "0" else position(cell))


def last_reached(cell: str) -> int | None:
    """As the admissions committee writes it: 備3, or 正取 if nobody from the wait list was placed, or 無 if nobody was."""
    value = cells.plain(cell)
    if value == "無":
        return 0
    if not value.startswith(("正", "備")):
        return cells.count(cell)
    reached = result(value)
    return 0 if reached.decision == "accepted" else reached.position


def position(cell: str) -> int | None:
    """A whole number from 1, alone or as in 備12."""
    try:
        value = result(cell).position if re.search("[正備]", cell) else cells.count(cell)
    except Problem:
        raise Problem("bad_position") from None
    if value == 0:
        raise Problem("bad_position")
    return value


def pool(cell: str) -> str | None:
    """An extra quota's name, or None for the regular seats. The column may also hold just yes or no."""
    name = cells.text(unicodedata.normalize("NFKC", cell).replace("台", "臺")) or ""
    answer = cells.FLAGS.get(name.lower())
    if cells.BLANK.fullmatch(name) or answer == "no" or REGULAR_POOL.fullmatch(name):
        return None
    if answer == "yes" or name == "外加名額":
        return UNNAMED_EXTRA_POOL
    return name
