"""The one interface of a ranking method: split the work into pieces, then solve each piece on its own."""

import io
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, Protocol

import numpy as np
import pandas as pd

from modeling.market import Market

Arrays = dict[str, np.ndarray]


@dataclass(frozen=True)
class Settings:
    """What a run may vary. Years are counted back from the scored one; the defaults are the paper's."""

    min_auc: float = 0.65
    min_hosmer_lemeshow: float = 0.05
    quota_factor: float = 1.0
    quota_with_waitlist: bool = False
    criteria_lag: int = 1
    modelling_lags: tuple[int, ...] = (3, 2)
    variants: tuple[str, ...] = ("paper", "paper-aic", "paper-bic")


@dataclass(frozen=True)
class Piece:
    """Work that needs nothing but its arrays: one department's, or with `department` None the university's."""

    department: int | None
    arrays: Arrays
    replay: bool = False  # only scores are wanted, for a back-test


@dataclass(frozen=True)
class Ranking:
    """One method's answer for one department.

    `rows` has `applicant`, `score`, `probability`, `level` and optionally `detail` (plain data). It is empty where
    the method has no ranking, and `report["gap"]` then says why.
    """

    method: str
    department: int
    rows: pd.DataFrame = field(default_factory=pd.DataFrame)
    report: dict[str, Any] = field(default_factory=dict)


class Method(Protocol):
    def split(self, market: Market, year: int, settings: Settings) -> Iterator[Piece]:
        """Cut up the scoring of `year`, whose outcomes the market must not hold."""

    def solve(self, piece: Piece, year: int, settings: Settings) -> list[Ranking]: ...


def pack(arrays: Arrays) -> bytes:
    """Arrays as plain bytes; NumPy refuses anything that would need a pickle."""
    buffer = io.BytesIO()
    np.savez(buffer, allow_pickle=False, **arrays)
    return buffer.getvalue()


def unpack(data: bytes) -> Arrays:
    with np.load(io.BytesIO(data), allow_pickle=False) as archive:
        return dict(archive)


def to_records(frame: pd.DataFrame) -> np.ndarray:
    """A frame as one structured array that `pack` accepts and `pd.DataFrame` reads back."""
    columns = [
        c.to_numpy() if c.dtype.kind in "biuf" else c.to_numpy(dtype=object).astype(str) for _, c in frame.items()
    ]
    return np.rec.fromarrays(columns, names=list(frame.columns))  # type: ignore[call-overload]
