"""A department's intake, and what is worked out from it: plans, the outlook, calls and results."""
