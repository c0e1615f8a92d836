"""Commands: parse, call, print."""

import corefloop  # noqa: F401 - keeps released names working
