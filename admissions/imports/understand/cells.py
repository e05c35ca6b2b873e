"""One cell's text as a value. Each function returns None for "not known", and raises Problem rather than guess."""

import re
import unicodedata
from decimal import Decimal

from admissions.catalogue import taiwan
from admissions.catalogue.names import key
from admissions.core.calendar import ROC_EPOCH
from admissions.imports import limits
from admissions.imports.messages import Problem

# A terminal's colour codes, control characters, halves of surrogate pairs, marks of no width, and the carriage return as XLSX escapes it.
INVISIBLE = re.compile(r"\x1b\[[0-9;]*m|[\x00-\x08\x0e-\x1f\x7f\ud800-\udfff\u200b\u200e\u200f\u2060\ufeff]|_x000D_")
SPREADSHEET_ERROR = re.compile(r"#(N/A|REF!|VALUE!|NAME\?|DIV/0!|NUM!|NULL!|SPILL!|#+)")
BLANK = re.compile(r"[-–—―─?/.]*|n/?a|nan|null|none|未知", re.IGNORECASE)
FORMULA_GUARD = re.compile(r"^'(?=[=+\-@])")

# Whole numbers as spreadsheets write them.
GROUPED = re.compile(r"[1-9]\d{0,2}(?:([, '])\d{3})(?:\1\d{3})*(?:\.0+)?|[1-9]\d{0,2}(?:\.\d{3}){2,}")  # 1,234,567
EXPONENT = re.compile(r"(?P<first>\d)(?:[.,](?P<rest>\d+)E\+?|E\+)(?P<power>\d{1,2})", re.IGNORECASE)  # 1.2E+07
ZERO_DECIMALS = re.compile(r"(?P<digits>\d+)[.,]0{1,2}")  # 1234.0
KEPT_AS_TEXT = re.compile(r"""^'|^="(.*)"$""")  # '0123 or ="0123"
EXACT_DIGITS = 15  # a spreadsheet keeps no more

EXAM_NUMBER = re.compile(
    r"(?!n/a$|nan$|null$|inf$|infinity$)(?:[^\W\d_](?=\d))?[0-9A-Z]+(?:[-_./][0-9A-Z]+)*", re.IGNORECASE
)
MASKED_NUMBER = re.compile(r"[A-Z]?\d*(?:[*○◯〇●×?#_]+|X{2,}|O{2,})\d*", re.IGNORECASE)
BETWEEN_ITEMS = re.compile(r"[\s、,，;；/／]+")
LISTED_NUMBER = re.compile(r"[A-Z]?\d{6,}", re.IGNORECASE)
DASHES = re.compile(r"[-－–—―─?？]+")
CODE = re.compile(r"(?P<digits>\d{4,6})(?:\.0+)?")
# Not with three zeros, since 1.000 is one to some and a thousand to others.
PLAIN_COUNT = re.compile(r"[0-9]{1,9}([.,](0{1,2}|0{4,}))?")
PLAIN_DIGITS = re.compile(r"[0-9]{1,9}")
UNIT_OF_PEOPLE = re.compile(r"(?<=\d)\s*[名人]$")
COUNT_LIMIT = 10**9
ONE_OR_ZERO = re.compile(r"^([01])(?:[.,]0+)?(?:E\+?0+)?$", re.IGNORECASE)

ROC_YEARS = range(80, 190)
GREGORIAN_YEARS = range(1990, 2101)
WORDS_AROUND_YEAR = re.compile(r"^(?:民國|西元|ROC|AY)|(?:學年度?|年度?)$", re.IGNORECASE)
YEAR_IN_NAME = re.compile(r"(?<![\d])(?:199\d|20\d\d|1[0-3]\d|9\d(?=學年))(?![\d])")
DATE_OR_COPY_NUMBER = re.compile(r"\d{3,4}[-._年]\d{1,2}[-._月]\d{1,2}(?!\d)|\(\d+\)")

CODE_BEFORE_VALUE = re.compile(r"^\d+ ?(?=[^\x00-\x7f])")  # as the Ministry writes: 30 臺北市
CODE_DIGITS = 6
SUBDOMAIN_DIGITS = 3
FORMER_CODE_DIGITS = 6
DEPARTMENT_CODE_DIGITS = 8
SCHOOL_CODE_DIGITS = 4


def _meanings_by_word(**words_by_meaning: str) -> dict[str, str]:
    return {key(word): meaning for meaning, words in words_by_meaning.items() for word in words.split()}


def yes_or_no(yes: str, no: str) -> dict[str, str]:
    """The ways to write yes and no in any column, with these words that do for one."""
    return _meanings_by_word(
        yes=f"1 y yes t true 是 有 對 v ✓ ✔ ○ ◯ ● o sí si {yes}", no=f"0 n no f false 否 無 沒有 不是 x × ✗ ✘ {no}"
    )


FLAGS = yes_or_no(
    yes="就讀 已就讀 入學 已入學 報到 已報到 註冊 已註冊 分發 已分發 獲分發 錄取 分發錄取 enrolled",
    no="未就讀 不就讀 未入學 未報到 未註冊 未分發 未獲分發 未錄取 放棄 沒有選擇志願 未選填志願 未選填 notenrolled",
)
SECTORS = _meanings_by_word(public="public national state 公立 國立 市立", private="private 私立")
KINDS = _meanings_by_word(
    general="general 一般 師範 一般大學 普通", vocational="vocational technical 技職 科技大學 技專"
)


def tidy(cell: str) -> str:
    """Composed accents and single spaces, with nothing invisible."""
    return " ".join(unicodedata.normalize("NFC", INVISIBLE.sub("", cell)).split())


def plain(cell: str) -> str:
    """Tidy, and with full-width digits and letters as ordinary ones."""
    return tidy(unicodedata.normalize("NFKC", cell))


def text(cell: str) -> str | None:
    """A name, as it was spelled. The apostrophe that keeps a download's `=1+1` from being a formula is dropped."""
    value = FORMULA_GUARD.sub("", tidy(cell))
    if len(value) > limits.TEXT or SPREADSHEET_ERROR.fullmatch(value):
        raise Problem("bad_text")
    return value or None


def personal_text(cell: str) -> str | None:
    """A person's name or place, for which a dash means not known."""
    return None if DASHES.fullmatch(cell.strip()) else text(cell)


def exam_number(cell: str) -> str:
    """As it was before a spreadsheet took it for a quantity."""
    if cell.isascii() and cell.isdigit() and len(cell) <= limits.TEXT:
        return cell
    value = KEPT_AS_TEXT.sub(r"\1", plain(cell))
    if not value:
        raise Problem("no_number")
    if match := EXPONENT.fullmatch(value):
        return _digits_of_exponent(match)
    if GROUPED.fullmatch(value):
        whole_part = value if _is_grouped_by_points(value) else value.partition(".")[0]
        return re.sub(r"\D", "", whole_part)
    if match := ZERO_DECIMALS.fullmatch(value):
        return match["digits"]
    if MASKED_NUMBER.fullmatch(value) and re.search(r"\d", value):
        raise Problem("masked_number")
    if len(value) > limits.TEXT or not EXAM_NUMBER.fullmatch(value):
        raise Problem("bad_number")
    return value


def several_exam_numbers(cell: str) -> list[str]:
    """Empty unless the cell holds two or more, and nothing else."""
    if cell.isdigit():
        return []
    parts = [part for part in BETWEEN_ITEMS.split(plain(cell)) if part]
    return parts if len(parts) > 1 and all(map(LISTED_NUMBER.fullmatch, parts)) else []


def department_code(cell: str) -> str | None:
    """校系代碼, with the zeros that a spreadsheet drops. Anything else is some other code, which we have no use for."""
    match = CODE.fullmatch(KEPT_AS_TEXT.sub(r"\1", plain(cell)))
    return match["digits"].zfill(CODE_DIGITS) if match else None


def _digits_of_exponent(match: re.Match[str]) -> str:
    """1.2345E+04 is 12345, but 1.2E+04 may have been any of a thousand numbers."""
    digits = match["first"] + (match["rest"] or "")
    length = int(match["power"]) + 1
    has_lost_digits = len(digits) < length or length > EXACT_DIGITS
    has_fraction = digits[length:].strip("0") != ""
    if has_lost_digits or has_fraction:
        raise Problem("rounded_number")
    return digits[:length]


def _is_grouped_by_points(value: str) -> bool:
    return value.count(".") > 1


def count(cell: str) -> int | None:
    if PLAIN_DIGITS.fullmatch(cell):
        return int(cell)
    value = UNIT_OF_PEOPLE.sub("", plain(cell))
    if BLANK.fullmatch(value):
        return None
    if GROUPED.fullmatch(value) and not _is_grouped_by_points(value):
        value = re.sub(r"[, ']", "", value)
    if PLAIN_COUNT.fullmatch(value) or EXPONENT.fullmatch(value):
        amount = Decimal(value.replace(",", "."))
        if amount == int(amount) and amount < COUNT_LIMIT:
            return int(amount)
    raise Problem("bad_count")


def year(cell: str) -> int:
    """The Gregorian year, from that or from an ROC year."""
    try:
        written = count(WORDS_AROUND_YEAR.sub("", plain(cell)))
    except Problem:
        written = None
    if written is not None and written in ROC_YEARS:
        return written + ROC_EPOCH
    if written is not None and written in GREGORIAN_YEARS:
        return written
    raise Problem("bad_year", cell)


def year_in_name(name: str) -> int | None:
    """The one year that a file's or a sheet's name holds; a date or a copy's number is not one."""
    without_dates = DATE_OR_COPY_NUMBER.sub(" ", plain(name))
    years = {year(digits) for digits in YEAR_IN_NAME.findall(without_dates)}
    return years.pop() if len(years) == 1 else None


def _meaning(cell: str, meanings: dict[str, str], problem_code: str) -> str | None:
    value = plain(cell)
    if BLANK.fullmatch(value):
        return None
    if key(value) not in meanings:
        raise Problem(problem_code)
    return meanings[key(value)]


def flag(cell: str, words: dict[str, str] = FLAGS) -> bool | None:
    value = ONE_OR_ZERO.sub(r"\1", plain(cell))
    # Words are looked up without their punctuation, which would let -1 pass for 1.
    if re.search(r"\d", value) and value not in ("0", "1"):
        raise Problem("bad_flag")
    answer = _meaning(value, words, "bad_flag")
    return None if answer is None else answer == "yes"


def _without_code(cell: str) -> str:
    return CODE_BEFORE_VALUE.sub("", tidy(cell))


def sector(cell: str) -> str | None:
    return _meaning(cell, SECTORS, "bad_trait")


def kind(cell: str) -> str | None:
    return _meaning(_without_code(cell), KINDS, "bad_trait")


def city(cell: str) -> str | None:
    name = text(_without_code(cell))
    return name.replace("台", "臺") if name else None


def subdomain(cell: str) -> str | None:
    """One of the Ministry's codes, with the zero that a spreadsheet drops from 041, or else any name."""
    name = text(cell)
    code = re.sub(r"\.0+$", "", plain(cell)).zfill(SUBDOMAIN_DIGITS)
    return code if code in taiwan.SUBDOMAINS else name


def _ministry_code(cell: str, digits: int) -> str:
    """With its leading zeros, and without what a spreadsheet adds to a number."""
    match = re.fullmatch(rf"([0-9A-Z]{{1,{digits}}})(?:\.0+)?", plain(cell).replace(",", ""))
    if match is None:
        raise Problem("bad_trait")
    return match[1].zfill(digits)


def former_subdomain_of_code(cell: str) -> str | None:
    """The subdomain nearest to the field of one of the Ministry's older, shorter codes."""
    code = _ministry_code(cell, DEPARTMENT_CODE_DIGITS).lstrip("0")
    return taiwan.subdomain_of_former_code(code) if len(code) == FORMER_CODE_DIGITS else None


def subdomain_of_code(cell: str) -> str | None:
    """The Ministry's code for a department begins with its subdomain, unless it is one of the older ones."""
    if len(_ministry_code(cell, DEPARTMENT_CODE_DIGITS).lstrip("0")) == FORMER_CODE_DIGITS:
        return None
    code = _ministry_code(cell, DEPARTMENT_CODE_DIGITS)[:SUBDOMAIN_DIGITS]
    if not taiwan.domain_of(code):
        raise Problem("bad_trait")
    return code


def sector_of_code(cell: str) -> str:
    """The Ministry's code for a private school begins with 1."""
    return "private" if _ministry_code(cell, SCHOOL_CODE_DIGITS).startswith("1") else "public"
