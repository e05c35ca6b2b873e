"""A piece of a run: arrays that one worker can solve alone, and their form as plain bytes."""

import io
from dataclasses import dataclass, fields
from typing import Self
from zipfile import ZIP_DEFLATED, ZipFile

import numpy as np
import pandas as pd

from modeling.market import CHOICES, LINKS, QUOTAS, Market

Arrays = dict[str, np.ndarray]

# Narrow types for the choices in a piece, which may travel to another process. A location is sent as a code.
PACKED_TYPES = {
    "year": np.int16,
    "location": np.int32,
    "decision": np.int8,
    "position": np.float32,
    "pool": np.int16,
    "attended": np.float32,
    "offered": np.float32,
    "enrolled": np.float32,
}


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
    """Arrays as the bytes of an `.npz` file; NumPy refuses anything that would need a pickle.

    Light compression takes less time than it saves the database. `np.savez_compressed` has no such setting.
    """
    buffer = io.BytesIO()
    with ZipFile(buffer, "w", ZIP_DEFLATED, compresslevel=1) as archive:
        for name, array in arrays.items():
            with archive.open(f"{name}.npy", "w") as member:
                np.save(member, array, allow_pickle=False)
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
    return np.rec.fromarrays(columns, names=list(frame.columns))


def pack_market(market: Market) -> Arrays:
    """The choices, and the departments that anybody chose. Quotas stay behind, so they can never become features."""
    location_codes, location_names = pd.factorize(market.choices["location"])
    choices = market.choices[CHOICES.columns].assign(location=location_codes).astype(PACKED_TYPES)
    departments = market.departments[market.departments.index.isin(choices["department"].unique())]
    return {
        "choices": to_records(choices),
        "departments": to_records(departments.reset_index(names="id")),
        "locations": np.array(location_names, dtype=str),
        "graded": market.grades.index.to_numpy(int),
        "grades": market.grades.to_numpy(np.float32),
    }


def unpack_market(arrays: Arrays) -> Market:
    choices = pd.DataFrame(arrays["choices"])
    choices["location"] = pd.Categorical.from_codes(choices["location"], arrays["locations"])
    departments = pd.DataFrame(arrays["departments"]).set_index("id")
    return Market(
        choices, departments, QUOTAS.empty(), LINKS.empty(), grades=pd.DataFrame(arrays["grades"], arrays["graded"])
    )
