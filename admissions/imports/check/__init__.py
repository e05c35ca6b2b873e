"""The third stage: which records are ours, and which cannot be read or contradict each other."""
