"""Stated columns for the frames that one layer hands to another."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import pandas as pd
from pandas.api.types import pandas_dtype


@dataclass(frozen=True)
class FrameSchema:
    """A frame's columns, in order, each with its type."""

    types: Mapping[str, type | str]

    @property
    def columns(self) -> list[str]:
        return list(self.types)

    @cached_property
    def _dtypes(self) -> dict[str, Any]:
        return {name: pandas_dtype(kind) for name, kind in self.types.items()}

    def conform(self, frame: pd.DataFrame) -> pd.DataFrame:
        """Exactly these columns, with these types. Raises KeyError if one is missing."""
        frame = frame[self.columns]
        for (name, wanted), found in zip(self._dtypes.items(), frame.dtypes, strict=True):
            if found != wanted:  # casting every column takes milliseconds, even where nothing changes
                frame[name] = frame[name].astype(wanted)
        return frame

    def empty(self) -> pd.DataFrame:
        return self._empty.copy()

    @cached_property
    def _empty(self) -> pd.DataFrame:
        return self.conform(pd.DataFrame(columns=self.columns))

    def extended(self, **types: type | str) -> FrameSchema:
        return FrameSchema({**self.types, **types})
