"""A template for each kind of file, with a few invented rows."""

from dataclasses import dataclass

import pandas as pd

OURS = "範例大學"
RIVAL = "國立示範大學"


@dataclass(frozen=True)
class Template:
    headers: str  # separated by spaces
    rows: list[tuple[object, ...]]  # which may stop short


TEMPLATES = {
    "choices": Template(
        "year applicant name location institution department paid attended total"
        " decision position pool offered enrolled gave_up registered",
        [
            (2024, "01000001", "王○明", "臺北市", OURS, "會計學系", 1, 1, 82.5, "正取", 1),
            (2024, "01000001", "王○明", "臺北市", RIVAL, "經濟學系", None, None, None, "備取", 12),
            (2024, "01000002", "林○華", "臺中市", OURS, "會計學系", 1, 1, 51.25, "未錄取"),
        ],
    ),
    "placements": Template(
        "year applicant placement", [(2024, "01000001", f"{OURS} 會計學系"), (2024, "01000002", None)]
    ),
    "quotas": Template(
        "year institution department pool quota waitlist last_reached",
        [(2024, OURS, "會計學系", None, 40, 80), (2024, OURS, "會計學系", "原住民", 2)],
    ),
    "programmes": Template(
        "institution department college domain subdomain city sector kind",
        [
            (OURS, "會計學系", "管理學院", "商業、管理及法律", "041", "新北市", "私立", "一般"),
            (RIVAL, "經濟學系", "社會科學院", "社會科學、新聞學及圖書資訊", "031", "臺北市", "公立", "一般"),
        ],
    ),
}


def template(kind: str) -> pd.DataFrame:
    chosen = TEMPLATES[kind]
    headers = chosen.headers.split()
    return pd.DataFrame([dict(zip(headers, row, strict=False)) for row in chosen.rows], columns=headers, dtype=object)
