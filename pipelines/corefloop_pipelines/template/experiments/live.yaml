# People answer, through the service. A session trains on all their answers so far.
selector: entropy
recipe: weighted
