"""scikit-learn's boosted trees, with quicker ways in and out.

Left to itself, scikit-learn spends longer on finding weighted bins than on growing the trees, and it predicts by
walking each tree row by row. Here the columns are binned beforehand, by the same rule, and a tree is applied to whole
columns at once. The answers are the estimator's own, which a test checks: its trees are not a public attribute.
"""

from typing import NamedTuple

import numpy as np
from sklearn.ensemble import HistGradientBoostingClassifier, HistGradientBoostingRegressor

from modeling.choice.columns import batches

BINS = 63

type Estimator = HistGradientBoostingClassifier | HistGradientBoostingRegressor


class Split(NamedTuple):
    """An inner node. A child is another split, or a leaf's index into the tree's values."""

    column: int
    threshold: np.float32
    unknown_goes_left: bool
    left: Split | np.uint8
    right: Split | np.uint8


class Tree(NamedTuple):
    root: Split | np.uint8
    values: np.ndarray


class BoostedTrees:
    """Fits `estimator`, whose trees may have up to 128 leaves. Columns are a list of single-precision arrays."""

    def __init__(self, estimator: Estimator, columns: list[np.ndarray], target: np.ndarray, weight: np.ndarray) -> None:
        bins = np.empty((len(target), len(columns)), order="F")
        self.bin_edges = []
        for index, values in enumerate(columns):
            bins[:, index], edges = _bin_column(values, weight)
            self.bin_edges.append(edges)
        estimator.set_params(max_bins=BINS, early_stopping=False, random_state=0)
        estimator.fit(bins, target, sample_weight=weight)
        self.baseline = estimator._baseline_prediction.item()
        self.trees = [Tree(self._read_node(tree.nodes, 0), tree.nodes["value"]) for (tree,) in estimator._predictors]

    def _read_node(self, nodes: np.ndarray, index: int) -> Split | np.uint8:
        """One of scikit-learn's nodes and all below it, with thresholds turned from bins back into values."""
        node = nodes[index]
        if node["is_leaf"]:
            return np.uint8(int(index))
        edges = self.bin_edges[node["feature_idx"]]
        last_bin_on_left = int(min(node["num_threshold"], len(edges) - 1))
        return Split(
            column=int(node["feature_idx"]),
            threshold=edges[last_bin_on_left],
            unknown_goes_left=bool(node["missing_go_to_left"]),
            left=self._read_node(nodes, node["left"]),
            right=self._read_node(nodes, node["right"]),
        )

    def predict(self, columns: list[np.ndarray]) -> np.ndarray:
        """The sum of the trees: a regressor's prediction, or a classifier's log-odds."""
        sums = np.full(len(columns[0]), self.baseline)
        for rows in batches(len(sums)):
            batch = [values[rows] for values in columns]
            for tree in self.trees:
                sums[rows] += tree.values.take(_find_leaves(tree.root, batch))
        return sums


def _find_leaves(node: Split | np.uint8, columns: list[np.ndarray]) -> np.ndarray | np.uint8:
    """The leaf that each row gets to from this node."""
    if not isinstance(node, Split):
        return node
    left, right = _find_leaves(node.left, columns), _find_leaves(node.right, columns)
    values = columns[node.column]
    # NaN fails every comparison, so the test is for the side that it does not go to.
    if node.unknown_goes_left:
        return _choose(values > node.threshold, right, left)
    return _choose(values <= node.threshold, left, right)


def _choose(condition: np.ndarray, if_true: np.ndarray | np.uint8, if_false: np.ndarray | np.uint8) -> np.ndarray:
    """`np.where` for bytes, many times quicker since nothing branches. The two XORs cancel where `condition` holds."""
    return if_false ^ ((if_true ^ if_false) * condition.view(np.uint8))


def _bin_column(values: np.ndarray, weight: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each value's bin, NaN for NaN, and each bin's upper edge.

    The bins have about equal weight, unless there are so few different values that each can have its own.
    """
    known = np.flatnonzero(~np.isnan(values))
    in_order = known[values[known].argsort()]
    ordered = values[in_order]
    distinct = np.unique(ordered)
    if len(distinct) <= BINS:
        edges = (distinct[:-1] + distinct[1:]) / 2
    else:
        weight_so_far = weight[in_order].cumsum()
        quantiles = weight_so_far.searchsorted(weight_so_far[-1] * np.arange(1, BINS) / BINS)
        edges = np.unique(ordered[quantiles])
    edges = np.append(edges, np.float32(np.inf))

    bin_sizes = np.diff(ordered.searchsorted(edges, side="right"), prepend=0)
    bins = np.full(len(values), np.nan)
    bins[in_order] = np.repeat(np.arange(len(edges)), bin_sizes)
    return bins, edges
