"""How far a department can trust its list: what became of each matching level's offers, in the past years replayed."""

from dataclasses import dataclass

from django.utils.translation import gettext as _
from statsmodels.stats.proportion import proportions_ztest

from admissions.core.calendar import local_years
from admissions.models import Ranking, Run
from modeling.results import DepartmentMeasures, LevelCounts

FEWEST_AT_A_LEVEL = 25  # with fewer, a share can be 20 points out by chance
BY_CHANCE = 0.05


@dataclass(frozen=True)
class Trust:
    """At each level from 1 to 5, how many were `offered` a seat in those `years`, and how many of them `came`."""

    years: list[int]
    offered: LevelCounts
    came: LevelCounts
    beat_last_years_yield: bool

    @classmethod
    def of(cls, ranking: Ranking, run: Run) -> Trust | None:
        """None if no year was replayed with its offers counted by level."""
        by_year: dict[int, DepartmentMeasures] = dict(ranking.summary.replays)
        if run.replayed_year and (backtest := ranking.summary.backtest) and backtest.offered_by_level:
            by_year[run.replayed_year] = backtest
        if not by_year:
            return None
        replays = by_year.values()
        gains = [each.offers * (each.baseline_log_loss - each.log_loss) for each in replays if each.baseline_log_loss]
        return cls(
            years=sorted(by_year),
            offered=tuple(map(sum, zip(*(each.offered_by_level for each in replays), strict=True))),
            came=tuple(map(sum, zip(*(each.came_by_level for each in replays), strict=True))),
            beat_last_years_yield=sum(gains) > 0 or not gains,
        )

    @property
    def has_enough(self) -> bool:
        return min(self.offered[0], self.offered[-1]) >= FEWEST_AT_A_LEVEL

    @property
    def top_is_ahead(self) -> bool:
        """By more than chance would put it."""
        came, offered = [self.came[-1], self.came[0]], [self.offered[-1], self.offered[0]]
        is_higher = came[0] * offered[1] > came[1] * offered[0]
        return is_higher and proportions_ztest(came, offered, alternative="larger")[1] < BY_CHANCE


def trust_sentences(trust: Trust | None) -> str:
    if trust is None:
        return _("No past year of your department has been replayed for this ranking, so treat it with care.")
    values = {
        "years": local_years(trust.years),
        "top_came": trust.came[-1],
        "top": trust.offered[-1],
        "bottom_came": trust.came[0],
        "bottom": trust.offered[0],
    }
    if not trust.has_enough:
        text = _(
            "Replayed on %(years)s, there are too few to tell how well this ranking works for you: the number offered a seat was %(top)s at level 5 and %(bottom)s at level 1."
        )
        return text % values
    shares = {
        "top_share": f"{trust.came[-1] / trust.offered[-1]:.0%}",
        "bottom_share": f"{trust.came[0] / trust.offered[0]:.0%}",
    }
    text = _(
        "Replayed on %(years)s: of those offered a seat, %(top_share)s came at level 5 (%(top_came)s of %(top)s), and %(bottom_share)s at level 1 (%(bottom_came)s of %(bottom)s)."
    )
    sentences = [text % (values | shares)]
    if not trust.top_is_ahead:
        sentences.append(_("That is no better than chance could do."))
    if not trust.beat_last_years_yield:
        sentences.append(
            _("Its probabilities were no more accurate than giving everybody the rate of the year before.")
        )
    return " ".join(sentences)
