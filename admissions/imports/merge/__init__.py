"""The fourth stage: checked records are laid over what is stored, in memory.

`year_data` holds a year as frames, `overlay` makes the year that an upload asks for, with the help of `placements` and
`two_lists`, `by_hand` puts the office's corrections back into it, and `changes` says how it differs
from the stored one.
"""
