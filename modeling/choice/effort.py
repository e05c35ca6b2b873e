"""How much work goes into the two boosted models, which on a large university take most of the time."""

from dataclasses import dataclass

MOST_BLEND_TREES = 160


@dataclass(frozen=True)
class Effort:
    """Limits that a small university never reaches."""

    most_offer_examples: int  # past pairs of an application and a rival; more are thinned out evenly
    blend_budget: int  # trees x examples
    least_blend_trees: int  # whatever the budget

    def blend_trees(self, examples: int) -> int:
        """With many examples each tree is less noisy, so fewer trees in longer steps do as well."""
        affordable = self.blend_budget // examples
        return max(self.least_blend_trees, min(affordable, MOST_BLEND_TREES))


FOR_PROBABILITIES = Effort(most_offer_examples=100_000, blend_budget=5_000_000, least_blend_trees=80)
# A curve has only three numbers and is fitted again on top of the scores, so rougher scores serve it as well.
FOR_CURVES = Effort(most_offer_examples=30_000, blend_budget=2_000_000, least_blend_trees=30)
