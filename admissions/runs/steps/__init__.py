"""A run's jobs, in order: `prepare` cuts a snapshot into pieces, `solve` does each, `finish` gathers the back-test."""

# The array that a replay's piece has beside its ranker's: the outcomes to judge it by.
OUTCOMES_ARRAY = "truth"
# And the one that the scored year's has: a department's and an applicant's id for each absentee, who is not ranked.
ABSENT_ARRAY = "absent"
