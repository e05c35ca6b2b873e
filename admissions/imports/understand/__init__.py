"""The second stage: sheets of text cells become records of choices, placements, quotas and programmes.

`survey` finds the table in each sheet (`find_table`, `header_rows`, `headers`), brings it into the plain shape
(`reshape`), and tells what it holds (`kinds`) and of which year (`years`). `gather` then turns each table into
`records`, through `choices` with `results`, `placements` or `departments`. Single cells are read by `cells`,
`decisions`, `steps` and `lists`. Nothing here asks the database.
"""
