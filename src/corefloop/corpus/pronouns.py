"""English pronouns, grouped by person and gender."""

PRONOUNS = (
    "i me my mine myself",
    "you your yours yourself yourselves",
    "he him his himself",
    "she her hers herself",
    "it its itself",
    "we us our ours ourselves",
    "they them their theirs themselves",
    "this that these those",
)
PRONOUN_KINDS = {word: kind for kind, words in enumerate(PRONOUNS) for word in words.split()}
