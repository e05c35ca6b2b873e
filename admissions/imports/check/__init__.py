"""The third stage: whose records these are, and which cannot be read or contradict each other.

`naming` makes names plain, and `institution` settles which university is ours. The `directory` gives each department
an id, so that the records are `identified`. `questions` asks about what would be new, `meanings` reads what depends on
whose a row is, and `people` knows numbers and names that are not quite right.
`screening` leaves out what is not ours or not readable, `entries` says which list each record is about,
`intake` tells a file of our intake, and `conflicts` finds what disagrees.
"""
