"""House rules: what a team decides once about a wording, for all its documents.

`rule` has the type, `uses` finds a wording in a text, and `ruling` says what rules make of one
document. `Scores.under` attaches that to a model's scores, and decoding then keeps to it.
"""
