"""People at work: the model that serves them, their answers, and what each is asked next."""
