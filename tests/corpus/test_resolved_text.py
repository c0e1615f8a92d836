import pytest
from hypothesis import given
from hypothesis import strategies as st

from corefloop.corpus.document import Span
from corefloop.corpus.resolved_text import resolved_text
from corefloop.corpus.sample import parse_markup
from corefloop.corpus.tokenising import tokenise

PRONOUNS = {
    "[Mara Quill|a] left. [She|a] took [her|a] copy.": "Mara Quill took Mara Quill's copy.",
    "[Mara|a] left. We gave [her|a] the key, and thanked [her|a].": (
        "We gave Mara the key, and thanked Mara."
    ),
    "[Mara|a] left. We paid [her|a] promptly for [her|a] monthly report.": (
        "We paid Mara promptly for Mara's monthly report."
    ),
    "[Mara|a] left. The key is [hers|a].": "The key is Mara's.",
    "[James|a] left. [His|a] key stayed.": "James's key stayed.",
    "[The tenants|a] left. We kept [their|a] keys.": "We kept the tenants' keys.",
    "[The children|a] left. We kept [their|a] keys.": "We kept the children's keys.",
    "[Mara’s|a] van left. [Her|a] key stayed.": "Mara’s key stayed.",
    "[A tenant|a] left. [She|a] paid, and [she|a] went.": "The tenant paid, and the tenant went.",
    "[Tenants|a] left. We pay tenants for [them|a].": "We pay tenants for tenants.",
    "We saw [The Hague|a]. We liked [it|a].": "We liked The Hague.",
    "[A woman|a] left. [Mara|a] said [she|a] was tired.": "Mara said Mara was tired.",
    "[The Customer|a] pays. [You|a] agree that [Your|a] fee is due.": (
        "The Customer agree that the Customer's fee is due."
    ),
    "[The Seller|a] sells. IN NO EVENT SHALL [ITS|a] AGENTS PAY.": (
        "IN NO EVENT SHALL THE SELLER'S AGENTS PAY."
    ),
    "[The United States|a] signed. The [US|a] paid.": "The US paid.",
    "[The Tenant|a] pays. We keep [his|a] or [her|a] key.": "We keep the Tenant's key.",
    "[The Tenant|a] pays. We keep [her or his|a] key.": "We keep the Tenant's key.",
    "[The Tenant|a] pays. We keep [his|a], her or its key.": "We keep the Tenant's key.",
    "[The Seller Parties|a] sell. We pay [its|a] agent.": "We pay the Seller Parties' agent.",
    "[NORREL, LLC|a] sells. We pay [Norrel|a] and [its|a] agent.": (
        "We pay Norrel and Norrel's agent."
    ),
    "[NEITHER PARTY|a] PAYS. [Each party|a] bears [its|a] costs.": (
        "Each party bears each party's costs."
    ),
    "[Mara|a] pays. We take ([i|a]) rent and (ii) fees.": "We take (i) rent and (ii) fees.",
    "We take ([h|a]) fees. [It|a] is due.": "It is due.",
    "[Tom|a] met [Mara|b]. Ask [him|a] or [her|b].": "Ask Tom or Mara.",
    "[Mara|a] left. [She|a]'ll call.": "Mara will call.",
    "[Mara|a] left. [She|a] blames [herself|a].": "Mara blames herself.",
    "[The lease|a] ended. We knew [that|a].": "We knew that.",
    "Rain fell. [She|a] took [her|a] coat.": "She took her coat.",
    "[Norrel, Inc.|a] sells. We paid [it|a].": "We paid Norrel, Inc.",
    'We sell. [Norrel|a] ([the "Seller"|a] or "[we|a]").': 'Norrel (the "Seller" or "we").',
    'We name [the "Seller"|a]. [It|a] sells.': "The Seller sells.",
    "[Mara|a] took [[her|a] copy|b]. [It|b] was torn.": "Mara's copy was torn.",
    "[Mara|a] called. [[Her|a] brother|b] left, and we saw [[his|b] van|c] and [its|c] load.": (
        "Mara's brother left, and we saw Mara's brother's van and Mara's brother's van's load."
    ),
    "We wait. [A man who owes [his|a] rent|a] left.": "A man who owes his rent left.",
}
EVERY_MENTION = {
    "[Mara Quill|a] left. [The tenant|a] took [her|a] key.": "Mara Quill took Mara Quill's key.",
    "[Mara|a] left. We kept [the tenant's|a] key.": "We kept Mara's key.",
    "[Mara|a] met [Tom|b]. [[Her|a] lawyer|b] left.": "Tom left.",
    "[Mara|a] left. [The tenant|a] blames [herself|a].": "Mara blames herself.",
    'We sell. [Norrel|a] ([the "Seller"|a]) sells.': 'Norrel (the "Seller") sells.',
}


@pytest.mark.parametrize(("marked_up", "expected"), PRONOUNS.items())
def test_a_pronoun_becomes_its_entitys_name(marked_up, expected):
    lines = marked_up.replace(". [", ".\n[") if "Inc." not in marked_up else marked_up
    assert " ".join(resolved_text(parse_markup("d", lines)).split()).endswith(f". {expected}")


@pytest.mark.parametrize(("marked_up", "expected"), EVERY_MENTION.items())
def test_every_mention_can_become_the_name(marked_up, expected):
    document = parse_markup("d", marked_up.replace(". [", ".\n["))
    assert " ".join(resolved_text(document, every_mention=True).split()).endswith(f". {expected}")


def test_white_space_stays_as_it_is_except_inside_a_name():
    document = tokenise("d", "😀  Mara\r\n  Quill left.\r\n\tShe  ran. ")
    labelled = document.labelled(((Span(1, 3), Span(5, 6)),))
    assert resolved_text(labelled) == "😀  Mara\r\n  Quill left.\r\n\tMara Quill  ran. "


WORDS = ["Mara", "her", "his", "it", "US", "or", "/", ",", ".", '"', "'s", "'ll", "The", "copy"]


@given(st.lists(st.sampled_from(WORDS), min_size=1, max_size=12), st.booleans(), st.data())
def test_any_nesting_of_mentions_ends_and_leaves_the_other_words(words, every_mention, data):
    document = tokenise("d", " ".join(["first", *words, "last"]))
    edges = st.integers(1, len(document) - 1)
    spans = st.tuples(edges, edges).filter(lambda pair: pair[0] < pair[1])
    owners = data.draw(st.dictionaries(spans, st.integers(0, 2), max_size=8))
    entities = [[span for span in owners if owners[span] == n] for n in range(3)]
    text = resolved_text(document.labelled(entities), every_mention=every_mention)
    assert (text.split()[0], text.split()[-1], text.count("last")) == ("first", "last", 1)
    assert resolved_text(document, every_mention=every_mention) == document.text
