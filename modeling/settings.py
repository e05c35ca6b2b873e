"""What a run may vary. The form, the API and the command all take their options from this one definition."""

from msgspec import Struct

PAPER_VARIANTS = ("paper", "paper-aic", "paper-bic")


class Settings(Struct, frozen=True):
    """The defaults are the paper's. Years are counted back from the scored one.

    The paper predicts that the top `quota_factor` x quota applicants come, with the wait list's length added to the
    quota if `quota_with_waitlist`.
    """

    min_auc: float = 0.65
    min_hosmer_lemeshow: float = 0.05
    quota_factor: float = 1.0
    quota_with_waitlist: bool = False
    criteria_lag: int = 1
    modelling_lags: tuple[int, ...] = (3, 2)
    variants: tuple[str, ...] = PAPER_VARIANTS
