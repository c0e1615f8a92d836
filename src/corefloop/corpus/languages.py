"""Languages by their codes. English has rules of its own; the others share neutral ones."""

import re
from functools import cache
from typing import TYPE_CHECKING

from corefloop.common.errors import CorefloopError

if TYPE_CHECKING:
    from spacy.language import Language

ENGLISH = "en"
CODE = re.compile("[a-z]{2,3}")
_ALIASES = {"no": "nb"}  # Where spaCy's code is not the usual one.


def language_code(given: str) -> str:
    """The language's own code: "nl" for "NL" or "nl-BE". It must have a usable tokeniser."""
    code = re.split("[-_]", given.strip().lower())[0]
    code = _ALIASES.get(code, code)
    if code != ENGLISH:
        blank_pipeline(code)
    return code


@cache
def blank_pipeline(code: str) -> "Language":
    """spaCy's rules for the language. They need no download."""
    if (rules := _rules(code)) is None:
        raise CorefloopError(
            f"spaCy has no tokeniser for the language {code!r}. Give a code such as nl or zh, or "
            "xx for any language that puts spaces between words."
        )
    try:
        pipeline = rules()
    except ImportError as error:
        cause = " ".join(str(error).split())
        raise CorefloopError(f"The tokeniser for {code!r} needs another package. {cause}") from None
    if code == ENGLISH:
        # Describing each new word takes longer than cutting. spaCy's stubs lack this attribute.
        pipeline.vocab.lex_attr_getters = {}  # type: ignore[attr-defined]
    return pipeline


@cache
def function_words(code: str) -> frozenset[str]:
    """spaCy's stop words, in lower case. They hold the language's pronouns and articles."""
    rules = _rules(code)
    return frozenset(word.lower() for word in rules.Defaults.stop_words) if rules else frozenset()


def _rules(code: str) -> "type[Language] | None":
    from spacy.util import get_lang_class

    try:
        return get_lang_class(code) if CODE.fullmatch(code) else None
    except ImportError:
        return None
