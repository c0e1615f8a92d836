"""Raise this number when a change alters what a run asks, trains on or scores.

That marks every study's results, and every cached seed model, as out of date. The golden run in
the tests fails when such a change leaves the number as it is.
"""

RESULTS_VERSION = 1
