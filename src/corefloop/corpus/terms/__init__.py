"""Defined terms in English legal text: `Norrel, Inc. (the "Seller")`, and each later "Seller"."""
