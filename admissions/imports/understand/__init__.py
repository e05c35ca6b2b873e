"""The second stage: sheets of text cells become records of choices, placements, quotas and programmes.

`survey` finds the table in each sheet (`tables`, `headers`) and what it holds (`kinds`). `gather` then turns each table
into `records`, through `choices`, `placements` or `departments`. Single cells are read by `cells`, `decisions`,
`steps` and `lists`. Nothing here asks the database.
"""
