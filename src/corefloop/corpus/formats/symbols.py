"""The characters of fonts that draw signs in place of letters, as Symbol draws "m" as "µ"."""

import re
from collections.abc import Mapping

UNKNOWN = "\ufffd"

_SIGN_FONT = re.compile(r"^symbol(?!a)|dings|^wp|mt ?extra", re.IGNORECASE)
_SYMBOL = (
    " !∀#∃%&∋()∗+,−./0123456789:;<=>?≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_‾"
    "αβχδεφγηιϕκλµνοπθρστυϖωξψζ{|}∼"
    f"{UNKNOWN * 33}€ϒ′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…⏐⎯↵ℵℑℜ℘⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉∠∇®©™∏√⋅¬∧∨⇔⇐⇑⇒⇓◊〈®©™∑"
    f"⎛⎜⎝⎡⎢⎣⎧⎨⎩⎪{UNKNOWN}〉∫⌠⎮⌡⎞⎟⎠⎤⎥⎦⎫⎬⎭"
)
_FONTS: dict[str, Mapping[int, str | int]] = {
    "symbol": dict(enumerate(_SYMBOL, start=0x20)),
    "wingdings": str.maketrans(" (*JLlnoqvx\x9f§¨Øßàèûüýþ", " ☎✉☺☹●■☐☐❖☒•▪☐➢←→→✗✓☒☑"),
    "wptypographicsymbols": str.maketrans(" &'=>@ABC", " ¶§’‘”“–—"),  # From WordPerfect.
}


def shown(text: str, font: str) -> str:
    """Such a font's codes are written as they are, or in the private range from U+F020."""
    if not _SIGN_FONT.search(font):
        return text
    table = _FONTS.get(re.sub(r"\s|mt$|-regular$", "", font.lower()), {0x20: " "})
    signs = (
        table.get(code & 0xFF, UNKNOWN) if code >> 8 in (0, 0xF0) else code
        for code in map(ord, text)
    )
    return "".join(sign if isinstance(sign, str) else chr(sign) for sign in signs)
