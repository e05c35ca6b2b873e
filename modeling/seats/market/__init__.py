"""The market model: the country's placement played many times over, from nothing but what is public in April.

`appeal` tells from who lists what with whom how much each department is wanted. `season` gathers a year's lists and quotas,
`play` runs them through `placement`, and `waitlists` sums the seasons up. `people` and `model` make a ranking method of it.
"""
