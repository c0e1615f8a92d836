"""Which version of a document an annotation began from.

Label Studio copies a prediction's regions into the annotation, ids and all, so the ids say it.
"""

import re
from collections.abc import Iterable
from typing import Any

from corefloop.corpus.document import Span

_VERSION = re.compile(r"m[0-9]+-[0-9]+v([0-9]{1,15})")


def region_id(span: Span, version: int) -> str:
    return f"m{span.start}-{span.end}" + (f"v{version}" if version else "")


def versions_seen(result: Iterable[dict[str, Any]]) -> set[int]:
    """None if no region tells: the annotator has then seen nobody's work."""
    found = (_VERSION.fullmatch(str(item.get("id"))) for item in result)
    return {int(match[1]) for match in found if match}
