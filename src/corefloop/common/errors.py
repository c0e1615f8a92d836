"""Errors that a user can act on. Commands and routes show them without a traceback."""


class CorefloopError(Exception):
    """A problem with the user's input or set-up. The message names the cause and the remedy."""
