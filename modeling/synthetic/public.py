"""A synthetic country's public files, under the headers that Taiwan's have."""

from dataclasses import dataclass
from pathlib import Path

import pandas as pd

ROC_EPOCH = 1911
NAMES = {"institution": "學校名稱", "department": "校系名稱"}


@dataclass(frozen=True)
class PublicFiles:
    """`year`'s lists and quotas, and the depths of the year before. `answers` are the depths of `year` itself."""

    year: int
    first_stage: pd.DataFrame
    quotas: pd.DataFrame
    last_depths: pd.DataFrame
    answers: pd.DataFrame

    @classmethod
    def of(cls, entries: pd.DataFrame, quotas: pd.DataFrame) -> PublicFiles:
        """From two years' played seasons and quotas of the whole country."""
        year = int(entries["year"].max())
        entries, quotas = (frame[frame["pool"] == ""].rename(columns=NAMES) for frame in (entries, quotas))
        names = list(NAMES.values())
        placed = entries[entries["enrolled"] == 1]
        depths = (
            placed["position"]
            .where(placed["decision"] == "waitlisted", 0)
            .groupby([placed[each] for each in ("year", *names)])
            .max()
        )
        written = depths.map(lambda depth: f"備{int(depth)}" if depth else "正取").rename("分發最低標準")
        last_depths, answers = (written[each].reset_index().assign(名額類別="招生") for each in (year - 1, year))
        first_stage = entries.loc[entries["year"] == year, ["applicant", *names]].sort_values([*names, "applicant"])
        this_years = quotas.loc[quotas["year"] == year, [*names, "quota"]].rename(columns={"quota": "招生名額"})
        return cls(year, first_stage.rename(columns={"applicant": "學測應試號碼"}), this_years, last_depths, answers)

    def by_name(self) -> dict[str, pd.DataFrame]:
        roc_year = self.year - ROC_EPOCH
        return {
            f"first_stage_{roc_year}.csv": self.first_stage,
            f"quotas_{roc_year}.csv": self.quotas,
            f"last_reached_{roc_year - 1}.csv": self.last_depths,
        }

    def write(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        for name, table in self.by_name().items():
            table.to_csv(folder / name, index=False)
