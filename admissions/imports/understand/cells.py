"""One cell's text as a value. Each function returns None for "not known", and raises Problem rather than guess."""

import re
import unicodedata
from decimal import Decimal

from admissions.catalogue import taiwan
from admissions.catalogue.names import key
from admissions.imports import limits
from admissions.imports.messages import Problem

INVISIBLE = re.compile(r"\x1b\[[0-9;]*m|[\x00-\x08\x0e-\x1f\x7f\u200b\u200e\u200f\u2060\ufeff]|_x000D_")
SPREADSHEET_ERROR = re.compile(r"#(N/A|REF!|VALUE!|NAME\?|DIV/0!|NUM!|NULL!|SPILL!|#+)")
BLANK = re.compile(r"[-–—―─?/.]*|n/?a|nan|null|none|未知", re.IGNORECASE)
GROUPED = re.compile(r"[1-9]\d{0,2}(?:([, '])\d{3})(?:\1\d{3})*(?:\.0+)?|[1-9]\d{0,2}(?:\.\d{3}){2,}")
EXPONENT = re.compile(r"(\d)(?:[.,](\d+)E\+?|E\+)(\d{1,2})", re.IGNORECASE)


def _words(**meanings: str) -> dict[str, str]:
    return {key(word): meaning for meaning, words in meanings.items() for word in words.split()}


FLAGS = _words(
    yes="1 y yes t true 是 有 對 v ✓ ✔ ○ ◯ ● o 就讀 已就讀 入學 已入學 報到 已報到 註冊 已註冊 分發 已分發 獲分發 錄取 分發錄取 enrolled sí si",
    no="0 n no f false 否 無 沒有 不是 x × ✗ ✘ 未就讀 不就讀 未入學 未報到 未註冊 未分發 未獲分發 未錄取 放棄 notenrolled",
)
SECTORS = _words(public="public national state 公立 國立 市立", private="private 私立")
KINDS = _words(general="general 一般 師範 一般大學 普通", vocational="vocational technical 技職 科技大學 技專")


def tidy(cell: str) -> str:
    """Composed accents and single spaces, with nothing invisible."""
    return " ".join(unicodedata.normalize("NFC", INVISIBLE.sub("", cell)).split())


def _plain(cell: str) -> str:
    return tidy(unicodedata.normalize("NFKC", cell))


def text(cell: str) -> str | None:
    """A name, as it was spelled. The apostrophe that keeps a download's `=1+1` from being a formula is dropped."""
    value = re.sub(r"^'(?=[=+\-@])", "", tidy(cell))
    if len(value) > limits.TEXT or SPREADSHEET_ERROR.fullmatch(value):
        raise Problem("bad_text")
    return value or None


def exam_number(cell: str) -> str:
    if cell.isascii() and cell.isdigit() and len(cell) <= limits.TEXT:
        return cell
    value = re.sub(r"""^'|^="(.*)"$""", r"\1", _plain(cell))
    if not value:
        raise Problem("no_number")
    if match := EXPONENT.fullmatch(value):
        digits = match[1] + (match[2] or "")
        length = int(match[3]) + 1
        if len(digits) < length or length > 15 or digits[length:].strip("0"):
            raise Problem("rounded_number")
        return digits[:length]
    if GROUPED.fullmatch(value):
        return re.sub(r"\D", "", value if value.count(".") > 1 else value.partition(".")[0])
    if match := re.fullmatch(r"(\d+)[.,]0{1,2}", value):
        return match[1]
    if (
        len(value) > limits.TEXT
        or SPREADSHEET_ERROR.fullmatch(value)
        or re.fullmatch(r".* .*|[\W_]+|n/a|nan|null|-?inf(inity)?", value, re.I)
    ):
        raise Problem("bad_number")
    return value


def count(cell: str) -> int | None:
    value = re.sub(r"(?<=\d)\s*[名人]$", "", _plain(cell))
    if BLANK.fullmatch(value):
        return None
    if GROUPED.fullmatch(value) and value.count(".") < 2:
        value = re.sub(r"[, ']", "", value)
    # 1.000 is one to some and a thousand to others.
    if re.fullmatch(r"[0-9]{1,9}([.,](0{1,2}|0{4,}))?", value) or EXPONENT.fullmatch(value):
        number = Decimal(value.replace(",", "."))
        if number == int(number) < 10**9:
            return int(number)
    raise Problem("bad_count")


def year(cell: str) -> int:
    """ROC years count from 1912."""
    try:
        number = count(re.sub(r"^(?:民國|西元|ROC|AY)|(?:學年度?|年度?)$", "", _plain(cell), flags=re.IGNORECASE)) or 0
    except Problem:
        number = 0
    if 80 <= number < 190:
        return number + 1911
    if 1990 <= number <= 2100:
        return number
    raise Problem("bad_year", cell)


def year_in_name(name: str) -> int | None:
    """The one year that a file's or a sheet's name holds; a date or a copy's number is not one."""
    name = re.sub(r"\d{3,4}[-._年]\d{1,2}[-._月]\d{1,2}(?!\d)|\(\d+\)", " ", _plain(name))
    found = {year(digits) for digits in re.findall(r"(?<![\d])(?:199\d|20\d\d|1[0-3]\d|9\d(?=學年))(?![\d])", name)}
    return found.pop() if len(found) == 1 else None


def _word(cell: str, meanings: dict[str, str], code: str) -> str | None:
    value = _plain(cell)
    if BLANK.fullmatch(value):
        return None
    if (meaning := meanings.get(key(value))) is None:
        raise Problem(code)
    return meaning


def flag(cell: str) -> bool | None:
    value = re.sub(r"^([01])(?:[.,]0+)?(?:E\+?0+)?$", r"\1", _plain(cell), flags=re.IGNORECASE)
    if re.search(r"\d", value) and value not in ("0", "1"):
        raise Problem("bad_flag")
    word = _word(value, FLAGS, "bad_flag")
    return None if word is None else word == "yes"


def _uncoded(cell: str) -> str:
    """The Ministry writes a code before each value: `30 臺北市`."""
    return re.sub(r"^\d+ ?(?=[^\x00-\x7f])", "", tidy(cell))


def sector(cell: str) -> str | None:
    return _word(cell, SECTORS, "bad_trait")


def kind(cell: str) -> str | None:
    return _word(_uncoded(cell), KINDS, "bad_trait")


def city(cell: str) -> str | None:
    name = text(_uncoded(cell))
    return name and name.replace("台", "臺")


def subdomain(cell: str) -> str | None:
    """A spreadsheet drops the zero from a code such as 041."""
    value = text(cell)
    code = re.sub(r"\.0+$", "", _plain(cell)).zfill(3)
    return code if code in taiwan.COLLEGES else value


def _code(cell: str, digits: int) -> str:
    if not (match := re.fullmatch(rf"([0-9A-Z]{{1,{digits}}})(?:\.0+)?", _plain(cell).replace(",", ""))):
        raise Problem("bad_trait")
    return match[1].zfill(digits)


def subdomain_of_code(cell: str) -> str:
    """The first three digits of the Ministry's eight-digit department code."""
    if (code := _code(cell, 8)[:3])[:2] not in taiwan.DOMAINS:
        raise Problem("bad_trait")
    return code


def sector_of_code(cell: str) -> str:
    return "private" if _code(cell, 4).startswith("1") else "public"
