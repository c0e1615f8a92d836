"""Lists of words, written as running text, and counts in sentences."""


def word_set(text: str) -> frozenset[str]:
    return frozenset(text.split())


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"
