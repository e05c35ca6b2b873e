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
BULLET = re.compile(r"^(?:\d{1,2}[.、)）]|[(（]\d{1,6}[)）]|[•*])\s*")
JOINT = " -－–—/／:：,，_"


class Listed(NamedTuple):
    institution: str | None
    department: str
    decision: str | None
    position: int | None
    pool: str | None
    pending: bool


class ListReader:
    def __init__(self, known_schools: Iterable[str]) -> None:
        self.known = {school_key(name) for name in known_schools}
        self.beginnings = {key[:n] for key in self.known for n in range(len(key) + 1)}

    def school_in(self, text: str) -> str:
        """The school that the text starts with: a known one if possible, else whatever is shaped like one."""
        known = ""
        for end in range(2, min(len(text), 80) + 1):
            key = school_key(text[:end])
            whole_word = not (text[end - 1 : end + 1].isascii() and text[end - 1 : end + 1].isalnum()) or end == len(
                text
            )
            if key in self.known and whole_word and text[end - 1] not in JOINT + "(（":
                known = text[:end]
            elif key not in self.beginnings and end > 3:
                break
        match = SCHOOL.match(text) or (None if known else FOREIGN_SCHOOL.match(text))
        return max(known, match[0] if match else "", key=len)

    def choices(self, cell: str) -> tuple[Listed, ...]:
        found: list[Listed] = []
        school = ""
        for part in self._parts(cell):
            if decisions.WHOLE.fullmatch(alone := part.strip(JOINT + "()（）")) and found and not school:
                found[-1] = found[-1]._replace(**decisions.result(alone)._asdict())
                continue
            if not school:
                school = self.school_in(part)
                part = part[len(school) :].lstrip(JOINT)
            if part:
                name, result = decisions.split_result(part)
                found.append(Listed(cells.text(school), cells.text(name) or "", *result))
                school = ""
        if school or any(decisions.WHOLE.fullmatch(choice.department) for choice in found):
            raise Problem("no_department")
        return tuple(found)

    def _parts(self, cell: str) -> Iterator[str]:
        """Lines and semicolons always end a part; commas and spaces only where a school comes next."""
        for line in HARD_BREAK.split(cell):
            line = BULLET.sub("", cells.tidy(line))
            start = 0
            for gap in SOFT_BREAK.finditer(line):
                before, after = line[start : gap.start()], BULLET.sub("", line[gap.end() :])
                school = self.school_in(after)
                if school and (school_key(school) in self.known or SCHOOL.match(school)) and self._complete(before):
                    yield before
                    start = len(line) - len(after)
            if not cells.BLANK.fullmatch(line[start:]):
                yield line[start:].rstrip("、,，")

    def _complete(self, part: str) -> bool:
        return bool(part[len(self.school_in(part)) :].strip(JOINT)) if part else False
