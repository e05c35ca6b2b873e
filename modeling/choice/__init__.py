"""The choice model: who the rivals are, whether they will make an offer, and whether it will be preferred.

A *choice* is one department on one applicant's list. An *application* is a choice of one of our departments, and its
*rivals* are the other choices on the same list, ours among them. A *column* has a number for each choice or
application, NaN where that is unknown, and is named `topic.what`.

`model` is the way in, and `scoring` takes these steps in order:

1. `table` lays the market out as arrays, with a row for each choice.
2. `signals` reads the lists alone: how well does a choice fit the rest of its list?
3. `history` reads past outcomes: how selective is each department, and, through `utility`, how much is it liked?
4. `contests` sets each application against its rivals. It takes from `standing` what the known decisions say, and from
   `offers` each rival's chance of making an offer.
5. `features` sums up each contest in one row, and `blend` turns that row into a probability.
6. `curves` and `reasons` say how the probability depends on our order of merit, and why it is what it is.
7. `attendance` says who is likely to attend and be listed at all.

`groups`, `columns` and `trees` are tools that several steps share, and `effort` sizes the boosted models.
"""
