"""What English wording settles, laid over a network's scores.

The rules change probabilities and nothing else, so an annotator's answer overrules them as it
overrules any guess.
"""
