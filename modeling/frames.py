"""Stated columns for the frames that one layer hands to another."""

from collections.abc import Mapping
from dataclasses import dataclass

import pandas as pd


@dataclass(frozen=True)
class FrameSchema:
    """A frame's columns, in order, each with its type."""

    types: Mapping[str, type | str]

    @property
    def columns(self) -> list[str]:
        return list(self.types)

    def conform(self, frame: pd.DataFrame) -> pd.DataFrame:
        """Exactly these columns, with these types. Raises KeyError if one is missing."""
        return frame[self.columns].astype(self.types)

    def empty(self) -> pd.DataFrame:
        return self.conform(pd.DataFrame(columns=self.columns))

    def extended(self, **types: type | str) -> "FrameSchema":
        return FrameSchema({**self.types, **types})
