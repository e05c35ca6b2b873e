"""Which of our columns a header means."""

import hashlib
import re
from collections import defaultdict
from collections.abc import Container, Iterable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING

from django.utils.translation import gettext_lazy as _

from admissions.catalogue.names import key
from admissions.imports import limits

if TYPE_CHECKING:
    from django_stubs_ext import StrOrPromise


@dataclass(frozen=True)
class Column:
    """One of our columns. `headers` are those that mean it besides its own name, separated by spaces.

    A header that ends in "?" is too vague to count when a clearer one is there.
    """

    label: StrOrPromise
    headers: str


def _tie_break(number: int, label: StrOrPromise) -> Column:
    numerals = number, "一二三四"[number - 1]
    return Column(
        label, " ".join(f"{word}{each}" for word in ("同分參酌", "同分參酌順序", "參酌") for each in numerals)
    )


TIE_BREAKS = {
    "tiebreak1": _tie_break(1, _("Tie-break 1")),
    "tiebreak2": _tie_break(2, _("Tie-break 2")),
    "tiebreak3": _tie_break(3, _("Tie-break 3")),
    "tiebreak4": _tie_break(4, _("Tie-break 4")),
}
COLUMNS = {
    "applicant": Column(
        _("Exam number"),
        "准考證號 准考證號碼 准考證 應試號碼 應試號 學測應試號碼 學測准考證號 學測准考證號碼 考生編號 考生號碼 考號 學生應試號碼 學測號碼 甄試編號? 報名序號? "
        "examnumber examno applicantid applicantnumber applicantno candidatenumber candidate? studentid? student? id?",
    ),
    "year": Column(_("Year"), "學年度 學年 年度 招生年度 入學年度 年份 academicyear admissionyear"),
    "name": Column(_("Name"), "姓名 考生姓名 學生姓名 applicantname studentname fullname"),
    "location": Column(
        _("Exam location"), "考區 考區名稱 考場? 考試地點 應試考區 examlocation testsite examsite region?"
    ),
    "high_school": Column(
        _("High school"),
        "高中 高中名稱 畢業學校 畢業高中 就讀學校 就讀高中 畢業學校名稱 就讀學校名稱 高中學校 secondaryschool",
    ),
    "grade": Column(_("Exam grade"), ""),
    "institution": Column(
        _("School"),
        "學校? 學校名稱 校名 大學 大學名稱 志願學校 報考學校 university school? schoolname? institutionname",
    ),
    "department": Column(
        _("Department"),
        "學系 學系名稱 科系 科系名稱 系所 系所名稱 系名 系組 系組名稱 學系組 校系 校系名稱 志願 志願校系 報考學系 報考校系 申請校系 "
        "通過篩選校系 志願清單 志願列表 所有志願 校系清單 departmentname dept programme program major? choice choices choicelist",
    ),
    "code": Column(_("Department code"), "校系代碼 校系碼 departmentcode"),
    "paid": Column(_("Paid"), "已繳費 繳費 是否繳費 繳費狀態 繳費情形 haspaid payment"),
    "attended": Column(_("Attended"), "到考 是否到考 到考狀態 到考情形 是否出席 出席狀態 attendance"),
    "absent": Column(_("Absent"), "缺考 是否缺考 缺考註記"),
    "total": Column(_("Total score"), "甄選總成績 甄試總成績 總成績 甄選總分 總分? totalscore"),
    **TIE_BREAKS,
    "decision": Column(
        _("Decision"),
        "甄試結果 錄取狀態 錄取結果 錄取別 錄取情形 甄選結果 正備取 招生名額錄取狀態 榜單狀態 結果? 狀態? admissionresult result? status?",
    ),
    "position": Column(
        _("Position"),
        "名次 正備取名次 錄取名次 招生名額名次 備取名次 備取順位 錄取順序 錄取順位 順位? 序位? 排名? waitlistposition",
    ),
    "rank": Column(_("Overall rank"), "總名次 總排名 招生名額總名次 甄選總成績名次 overallrank"),
    "pool_decision": Column(_("Decision for an extra quota"), ""),
    "pool_position": Column(_("Position for an extra quota"), ""),
    "pool": Column(_("Extra quota"), "外加名額 名額類別 外加類別 extraquota"),
    "offered": Column(_("Offered a seat"), "正取或遞補到 是否獲得名額 獲得名額 是否遞補 offeredaseat"),
    "enrolled": Column(
        _("Enrolled"),
        "是否就讀 就讀 是否入學 是否分發 分發結果 獲分發 enroled enrolment enrollment",
    ),
    "gave_up": Column(_("Gave up"), "放棄入學 是否放棄 是否放棄入學 放棄入學資格 放棄報到 放棄?"),
    "registered": Column(_("Registered"), "註冊 是否註冊 註冊狀態 註冊情形 報到? 是否報到? 報到狀態? registration"),
    "placement": Column(
        _("Where placed"),
        "統一分發校系 分發校系 就讀校系 分發學系 分發科系 統一分發學系 統一分發科系 分發結果學系 分發結果校系 統一分發結果 placed placedin whereplaced",
    ),
    "placement_school": Column(_("School where placed"), "分發學校 統一分發學校 分發結果學校 placedschool"),
    "quota": Column(_("Quota"), "招生名額 核定名額 招生人數 名額? seats?"),
    "waitlist": Column(_("Wait list length"), "備取名額 備取人數 waitlistlength"),
    "last_reached": Column(
        _("Last position reached"), "最低遞補名次 最後遞補名次 分發最低名次 分發最低標準 lastpositionreached"
    ),
    "split": Column(_("Part of a quota"), "性別要求 性別 性別或主修 主修 樂器 主修樂器 術科項目 sex instrument"),
    "college": Column(_("College"), "學院 學院名稱 所屬學院 faculty"),
    "domain": Column(_("Domain"), "領域 領域名稱"),
    "subdomain": Column(_("Subdomain"), "學門 學門名稱 學門代碼"),
    "city": Column(_("City or county"), "cityorcounty 縣市 縣市名稱 縣市別 county"),
    "sector": Column(_("Sector"), "公私立 設立別 公私立別"),
    "kind": Column(_("Kind"), "體系別 體系"),
    "field_code": Column(_("The Ministry's department code"), "科系代碼"),
    "school_code": Column(_("The Ministry's school code"), "學校代碼"),
    "degree": Column(_("Degree level"), "等級別"),
}
# A row for each applicant repeats these for each choice, perhaps numbered: 志願1, 第二志願, choice 3.
PER_CHOICE = ("institution", "department", "decision", "position", "pool", "offered", "enrolled", "code", "rank")
# These may hold an overall rank as well as a position on one list.
EITHER_RANK = {"名次", "錄取名次", "錄取順序", "錄取順位", "招生名額名次", "順位", "序位", "排名"}
MINISTRY_HEADERS = {"學校代碼", "學校名稱", "科系代碼", "科系名稱"}
# Without any of these, 學校 beside the grades is the high school.
NAME_A_UNIVERSITY = ("department", "code", "placement", "high_school")
NOT_THE_MINISTRYS = ("applicant", "quota")
POOL_HEADER = re.compile(
    r"(?P<pool>原住民|離島|願景計畫|外加)生?(?:外加)?(?:名額)?(?:(?P<decision>錄取狀態|錄取結果|錄取別)|名次)"
)
GRADE_HEADER = re.compile(
    r"grade(?P<name>(?!point|level|s?$)\w+)|(?=學測|.*級分$)(?:學測)?(?P<subject>國文|英文|數學?[ab]?|社會|自然)科?(?:級分)?"
)
NUMBERING = re.compile(r"第?(?:\d+|[一二三四五六七八九十]+)")
FROM_FIRST_BRACKET = re.compile(r"[(（].*")
LONGEST_HEADER = 100


@dataclass(frozen=True)
class Meaning:
    """`column` is empty for a header that means none of ours."""

    column: str
    vague: bool = False


NO_MEANING = Meaning("")
BUILT_IN_MEANINGS = {
    key(header): Meaning(column, vague=header.endswith("?"))
    for column, definition in COLUMNS.items()
    for header in [column, *definition.headers.split()]
}


def is_built_in(header: str) -> bool:
    return _built_in_meaning(header) != NO_MEANING


def layout_of(headers: Iterable[str]) -> str:
    """The same for sheets with the same headers, in any order."""
    return hashlib.sha256(" ".join(sorted({key(header) for header in headers if header})).encode()).hexdigest()


def pool_of_header(header: str) -> str:
    match = POOL_HEADER.fullmatch(key(header))
    return match["pool"] if match else "外加"


def grade_name(header: str) -> str:
    """The same in every year's file: 數a for 學測數學A級分, and maths for grade_maths."""
    match = GRADE_HEADER.fullmatch(key(header))
    return re.sub("^數學(?=[ab])", "數", match["name"] or match["subject"] if match else key(header))


def _built_in_meaning(header: str) -> Meaning:
    """As written, without a remark in brackets, or without the number of its choice."""
    as_written = key(header)
    for spelling in (as_written, key(FROM_FIRST_BRACKET.sub("", header))):
        if spelling in BUILT_IN_MEANINGS:
            return BUILT_IN_MEANINGS[spelling]
    if GRADE_HEADER.fullmatch(as_written):
        return Meaning("grade")
    if match := POOL_HEADER.fullmatch(as_written):
        return Meaning("pool_decision" if match["decision"] else "pool_position")
    unnumbered = BUILT_IN_MEANINGS.get(NUMBERING.sub("", as_written, count=1), NO_MEANING)
    return unnumbered if unnumbered.column in PER_CHOICE else NO_MEANING


class Vocabulary:
    """The built-in headers, and those that the office has mapped (to a column, or to nothing).

    `mapped` are this upload's. `remembered` are by a header's key and a layout, which is empty for any sheet.
    A header whose column is not `wanted` means nothing.
    """

    def __init__(
        self,
        mapped: Mapping[str, str],
        remembered: Mapping[tuple[str, str], str] | None = None,
        wanted: Container[str] = COLUMNS,
    ) -> None:
        self.mapped = {key(header): column for header, column in mapped.items()}
        self.remembered = remembered or {}
        self.wanted = wanted

    def with_mapped(self, mapped: Mapping[str, str]) -> Vocabulary:
        return Vocabulary({**self.mapped, **mapped}, self.remembered, self.wanted)

    def meaning(self, header: str, layout: str = "") -> Meaning:
        meaning = self._any_meaning(header, layout)
        return meaning if meaning.column in self.wanted else NO_MEANING

    def _any_meaning(self, header: str, layout: str) -> Meaning:
        if not header or len(header) > LONGEST_HEADER:
            return NO_MEANING
        as_written = key(header)
        for column in (
            self.mapped.get(as_written),
            *(self.remembered.get((as_written, each)) for each in (layout, "")),
        ):
            if column is not None:
                return Meaning(column)
        return _built_in_meaning(header)

    def meanings(self, headers: list[str]) -> list[Meaning]:
        """The Ministry's tables are always read as published."""
        if MINISTRY_HEADERS.issubset(headers) and not any(
            self.meaning(each).column in NOT_THE_MINISTRYS for each in headers
        ):
            return list(map(_built_in_meaning, headers))
        layout = layout_of(headers) if self.remembered else ""
        return [self.meaning(header, layout) for header in headers]

    def count(self, cells: list[str]) -> int:
        """How many of our columns a row would give if it were the header."""
        columns = {meaning.column for meaning in self.meanings(cells[: limits.COLUMNS])}
        return len(columns - {""})

    def columns(self, headers: list[str]) -> dict[str, list[int]]:
        """Each recognised column with the indexes of its headers, numbered ones in the order of their numbers."""
        meanings = self.meanings(headers)
        indexes_by_column: dict[str, list[int]] = defaultdict(list)
        for index, meaning in enumerate(meanings):
            if meaning.column:
                indexes_by_column[meaning.column].append(index)
        chosen = {}
        for column, indexes in indexes_by_column.items():
            clear_indexes = [index for index in indexes if not meanings[index].vague]
            chosen[column] = sorted(clear_indexes or indexes, key=lambda index: _numbering(headers[index]))
        if "grade" in chosen and "institution" in chosen and chosen.keys().isdisjoint(NAME_A_UNIVERSITY):
            chosen["high_school"] = chosen.pop("institution")
        if "position" in chosen:
            chosen.pop("rank", None)
        if "quota" not in chosen and "last_reached" not in chosen:
            chosen.pop("split", None)
        return chosen


def _numbering(header: str) -> int:
    digits = re.search(r"\d+", key(header))
    return int(digits[0]) if digits else 0
