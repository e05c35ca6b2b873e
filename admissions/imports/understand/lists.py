"""Cells that hold a whole choice (school, department and result), or a whole list of them."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from admissions.catalogue.names import school_key
from admissions.imports.messages import Problem
from admissions.imports.understand import cells, decisions

# 國立清華大學 and 馬偕醫學院 are schools; 工學院學士班 and 理學院(甲組) are departments.
SCHOOL = re.compile(
    r"\w{2,14}?大學(?!部)|\w{2,12}?(?:學院|專科學校)(?=$|[\s\-－/]|(?!.{0,8}(?:學士班|不分系|學位學程))\w+系)"
)
FOREIGN_SCHOOL = re.compile(r"(?i)[^/]*?\b(?:universi\w+|college|institut\w+|polytechnic)\b.*?(?=$|\s+[-–—]\s|\s*/)")
HARD_BREAK = re.compile(r"[\r\n;；|｜]+")
SOFT_BREAK = re.compile(r"[、,，/\s]+")
BULLET = re.compile(r"^(?:\d{1,2}[.、)）]|[(（]\d{1,5}[)）]|[•*])\s*")
LEADING_CODE = re.compile(r"^[(（\[]?(\d{6})[)）\]]?[\s\-－:：_]*")
CODE_BEFORE_SCHOOL = re.compile(LEADING_CODE.pattern + r"(?=[^\s\d\-－正備未落])")
JOINTS = " -－–—/／:：,，_"  # what may stand between a school and its department
OPENING_BRACKETS = "(（"
BRACKETS = "()（）"
SHORTEST_SCHOOL = 2
LONGEST_SCHOOL = 80
# A school's key leaves out 國立 and 私立, so the first few characters may begin no key and still begin a known name.
CHARACTERS_ALWAYS_TRIED = 3


class ListedChoice(NamedTuple):
    """A school if the cell names one, a department, and the fields of its Result."""

    institution: str | None
    department: str
    decision: str | None
    position: int | None
    pool: str | None
    pending: bool
    paid: bool | None
    attended: bool | None
    gave_up: bool | None


class ListReader:
    """Takes cells apart. Knowing the schools' names helps to tell where a school ends and its department begins."""

    def __init__(self, known_schools: Iterable[str]) -> None:
        self.known_keys = {school_key(name) for name in known_schools}
        self.key_beginnings = {key[:length] for key in self.known_keys for length in range(len(key) + 1)}

    def choices(self, cell: str) -> tuple[ListedChoice, ...]:
        found: list[ListedChoice] = []
        school = ""  # one that still waits for its department, which may be on the next line
        code = ""  # it is put back before the department's name
        for part in self._parts(cell):
            bare_part = part.strip(JOINTS + BRACKETS)
            if found and not school and decisions.is_result(bare_part):
                said = decisions.result(bare_part)._asdict()
                found[-1] = found[-1]._replace(**{name: value for name, value in said.items() if value is not None})
                continue
            if not school:
                if match := CODE_BEFORE_SCHOOL.match(part):
                    code, part = f"{match[1]} ", part[match.end() :]
                school = self._school_at_start(part)
                part = part[len(school) :].lstrip(JOINTS)
            if part:
                name, result = decisions.split_result(part)
                found.append(ListedChoice(cells.text(school), code + (cells.text(name) or ""), *result))
                school = code = ""
        if school or any(decisions.is_result(choice.department) for choice in found):
            raise Problem("no_department")
        return tuple(found)

    def _parts(self, cell: str) -> Iterator[str]:
        """Lines and semicolons always end a part. Commas and spaces do so after a department, if a school comes next."""
        for written_line in HARD_BREAK.split(cell):
            line = BULLET.sub("", cells.tidy(written_line))
            start = 0
            for gap in SOFT_BREAK.finditer(line):
                before = line[start : gap.start()]
                after = BULLET.sub("", line[gap.end() :])
                if self._surely_starts_with_school(after) and self._has_department(before):
                    yield before
                    start = len(line) - len(after)
            if not cells.BLANK.fullmatch(line[start:]):
                yield line[start:].rstrip("、,，")

    def _surely_starts_with_school(self, text: str) -> bool:
        """An unknown foreign name is not sure enough: it has spaces of its own, so it might start at any word."""
        code = CODE_BEFORE_SCHOOL.match(text)
        school = self._school_at_start(text[code.end() :] if code else text)
        if not school:
            return False
        return school_key(school) in self.known_keys or SCHOOL.match(school) is not None

    def _has_department(self, part: str) -> bool:
        part = LEADING_CODE.sub("", part)
        after_school = part[len(self._school_at_start(part)) :]
        return after_school.strip(JOINTS) != ""

    def _school_at_start(self, text: str) -> str:
        """A known school or whatever is shaped like one, whichever is longer. Empty if there is neither."""
        known = self._known_school_at_start(text)
        shaped = SCHOOL.match(text)
        if not shaped and not known:
            shaped = FOREIGN_SCHOOL.match(text)
        if shaped and len(shaped[0]) > len(known):
            return shaped[0]
        return known

    def _known_school_at_start(self, text: str) -> str:
        longest = ""
        for end in range(SHORTEST_SCHOOL, min(len(text), LONGEST_SCHOOL) + 1):
            key = school_key(text[:end])
            if key in self.known_keys and _name_can_end_at(text, end):
                longest = text[:end]
            elif key not in self.key_beginnings and end > CHARACTERS_ALWAYS_TRIED:
                break
        return longest


def _name_can_end_at(text: str, end: int) -> bool:
    """Not within a word of the Latin alphabet, and not on punctuation that belongs to what follows."""
    if text[end - 1] in JOINTS + OPENING_BRACKETS:
        return False
    if end == len(text):
        return True
    either_side = text[end - 1 : end + 1]
    return not (either_side.isascii() and either_side.isalnum())
