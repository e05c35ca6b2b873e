"""A department's intake, and what is worked out from it: plans, rosters, the outlook, calls and results."""
