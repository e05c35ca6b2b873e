"""From files to the database, in stages. Each stage imports only from those above it.

    read/         bytes to sheets of text cells
    understand/   sheets to records of choices, placements, quotas and programmes
    check/        whose records they are, and which cannot be read or contradict each other
    merge/        the records laid over a year's stored data, and the difference that they make
    memory.py     the headers, names and words that the office has explained
    samples.py    a few rows as they were understood
    proposal.py   runs all those, and writes nothing
    preview.py    a proposal as the office sees it
    write.py      a proposal into the database
    undo.py       a year back to its snapshot

`uploads.py` takes an upload through them, and is the place to start. `corrections.py` saves changes made by hand.
"""
