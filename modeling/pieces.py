"""A piece of a run: arrays that one worker can solve alone, and their form as plain bytes."""

import io
from dataclasses import dataclass, fields
from typing import Self

import numpy as np
import pandas as pd

Arrays = dict[str, np.ndarray]


@dataclass(frozen=True)
class Piece:
    """Work that needs nothing but its arrays: one department's, or with `department` None the university's."""

    department: int | None
    arrays: Arrays
    replay: bool = False  # only scores are wanted, for a back-test


@dataclass(frozen=True)
class NamedArrays:
    """For a dataclass whose fields are a piece's arrays."""

    @classmethod
    def from_arrays(cls, arrays: Arrays) -> Self:
        return cls(**arrays)

    def to_arrays(self) -> Arrays:
        return {field.name: getattr(self, field.name) for field in fields(self)}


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

    def plain(column: pd.Series) -> np.ndarray:
        is_numeric = column.dtype.kind in "biuf"
        return column.to_numpy() if is_numeric else column.to_numpy(dtype=object).astype(str)

    columns = [plain(column) for _name, column in frame.items()]
    return np.rec.fromarrays(columns, names=list(frame.columns))  # type: ignore[call-overload]
