"""A run's jobs, in order: `prepare` cuts a snapshot into pieces, `solve` does each, `finish` gathers the back-test."""

# The array that a replay's piece has beside its ranker's: the outcomes to judge it by.
OUTCOMES_ARRAY = "truth"
