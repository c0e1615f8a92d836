"""The forms of common English verbs. A word that is not listed is never taken for a bare verb."""

import re

from corefloop.common.words import word_set

MODALS = word_set("can ca cannot could may might must ought shall sha should will wo would did had")
# From the plural to the singular.
AUXILIARIES = {"am": "is", "are": "is", "were": "was", "have": "has", "do": "does"}
TIMELESS = word_set("bet bid cost cut hit hurt let put quit read set shut split spread upset")
BARE = TIMELESS | word_set(
    "accept access acknowledge acquire act add admit advise agree aim allow answer apologise "
    "apologize appear apply appoint appreciate approve argue arrange arrive ask assign assume "
    "attach attend authorise authorize be become begin believe belong breach bring build buy call "
    "cancel care carry cause certify change charge check choose claim close collect come commit "
    "complete comply confirm consent consider contact contain continue control copy cover create "
    "cry decide declare decline delete deliver deny depend describe deserve desire determine "
    "disagree disclaim disclose discover discuss do doubt drive eat enclose encourage end enjoy "
    "ensure enter exercise exist expect explain fail fall fear feel file find finish follow forget "
    "get give go grant guarantee guess handle happen hate have hear help hold hope imagine include "
    "indemnify inform insist intend invite join keep know lack laugh lead learn leave like listen "
    "live look lose love maintain make manage mean meet mention mind miss modify move need note "
    "notice notify object obtain offer open operate owe own pay permit plan play post prefer "
    "prepare process promise propose protect prove provide publish purchase raise reach realise "
    "realize recall receive recognise recognize recommend refer refuse register regret reject "
    "release rely remain remember remove reply report represent request require reserve respect "
    "respond retain return review run say see seek seem sell send serve share ship show sign sit "
    "sleep speak spend stand start state stay stop store submit suggest supply support suppose "
    "suspect suspend swear take talk teach tell tend terminate thank think transfer travel treat "
    "trust try turn understand undertake update upload use violate visit wait waive walk want "
    "warrant watch wear welcome win wish withdraw wonder work worry write"
)
_PAST_OR_PARTICIPLE = word_set(
    "bought brought built caught dealt dug fed felt fled fought found got had heard held hung kept "
    "laid learnt led left lent lost made meant met paid said sat sent shot slept sold sought spent "
    "stood struck stuck taught thought told understood won agreed disagreed freed guaranteed"
)
_PAST = word_set(
    "ate became began bore broke came chose drank drew drove fell flew forgave forgot gave grew "
    "hid knew ran rang rode rose sang saw shook spoke stole swore threw took tore undertook went "
    "withdrew woke wore wrote"
)
_PARTICIPLES = word_set(
    "been begun born broken chosen done drawn driven eaten fallen flown forgotten given gone "
    "gotten grown hidden known seen shown spoken stolen sworn taken thrown torn undertaken "
    "withdrawn worn written"
)
_ALSO_PARTICIPLES = TIMELESS | word_set("become come run")
_ADVERBS = word_set(
    "not n't n’t never ever also already always just still often sometimes then now once first "
    "hereby further therefore thereby later soon even almost again rather all both each"
)


def is_adverb(word: str) -> bool:
    is_noun = word in ("family", "ally", "assembly", "july")
    return word in _ADVERBS or (word.endswith("ly") and word not in BARE and not is_noun)


def is_past(word: str) -> bool:
    return word in _PAST or word in _PAST_OR_PARTICIPLE or _is_regular_past(word)


def is_participle(word: str) -> bool:
    return word in _PARTICIPLES or word in _PAST_OR_PARTICIPLE or _is_regular_past(word)


def may_be_a_participle(word: str) -> bool:
    return word in _ALSO_PARTICIPLES or is_participle(word)


def singular(verb: str) -> str:
    """ "agrees" for "agree"."""
    if verb in AUXILIARIES:
        return AUXILIARIES[verb]
    if re.search("[^aeiou]y$", verb):
        return verb[:-1] + "ies"
    return verb + ("es" if verb.endswith(("s", "sh", "ch", "x", "o")) else "s")


def _is_regular_past(word: str) -> bool:
    return word.endswith("ed") and not word.endswith("eed") and len(word) > 3
