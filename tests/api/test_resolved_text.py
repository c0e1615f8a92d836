"""Names and grammar, on given entities. Nothing here depends on what a network predicts."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from corefloop import Result
from corefloop.annotation.calibration import USUAL
from corefloop.annotation.certainty import Certainty
from corefloop.annotation.scores import Scores
from corefloop.corpus.document import Span
from corefloop.corpus.formats import marked
from corefloop.corpus.formats.source import Source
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
        "The Customer agrees that the Customer's fee is due."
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
        "Each party bears that party's costs."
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
NAMES = {
    "[Orvex Holdings, a subsidiary of Tallis Inc.|a], grew. [Its|a] staff left.": (
        "Orvex Holdings' staff left."
    ),
    "[Mara Quill of 14 Sallow Row, Hull|a] left. [She|a] ran.": "Mara Quill ran.",
    "[Norrel, Inc., with offices in Leeds|a] sells. [It|a] ships.": "Norrel, Inc. ships.",
    "[Norrel (Europe) Limited (a trader)|a] sells. [It|a] ships.": "Norrel (Europe) Limited ships.",
    "[The claimant, Sam Okoro|a], left. [He|a] ran.": "Sam Okoro ran.",
    "We saw [former pilot Ansel Drury|a]. [He|a] ran.": "Ansel Drury ran.",
    "[A man who owed the rent|a] left. [He|a] ran.": "The man ran.",
    "[The headings in this deed|a] stay. [Their|a] sense is moot.": "The headings' sense is moot.",
    "[Norrel|a] signs.\n[Its|a]: Director": "Its: Director",
    "[I, who was there|a], know. [I|a] am sure.": "I am sure.",
    "[Doctor|a], come. [The surgeon|a] came. [She|a] ran.": "The surgeon ran.",
    "[A large, red van|a] left. [It|a] sped.": "The large, red van sped.",
    "[Tom, Ann and Mara|a] left. [They|a] run.": "Tom, Ann and Mara run.",
    "[Mr Drury|a] left. [Ansel Drury|a] is ill. [He|a] ran.": "Ansel Drury ran.",
    "[Tenant|a]\n\n[The lodger|a] left. [She|a] ran.": "The lodger ran.",
    "We wrote to [nb@orvex.example|a]. [She|a] ran.": "She ran.",
    "[My brother|a] left. [He|a] ran.": "My brother ran.",
    "[[My|b] brother|a] and [I|b] left. [He|a] ran.": "He ran.",
}
CONTRACTIONS = {
    "[She|a]'d like the keys.": "Nora would like the keys.",
    "[She|a]'d already paid.": "Nora had already paid.",
    "[She|a]'d come.": "She'd come.",
    "[She|a]'s waiting.": "Nora is waiting.",
    "[She|a]’s signed the lease.": "Nora has signed the lease.",
    "[She|a]'s finished.": "She's finished.",
    "[I|a]'m late, and [I|a]'ve paid.": "Nora is late, and Nora has paid.",
}
AGREEMENT = {
    "[You|a] represent, warrant, and agree that it is so.": (
        "Nora represents, warrants, and agrees that it is so."
    ),
    "[You|a] agree to pay and acknowledge the debt.": "You agree to pay and acknowledge the debt.",
    "[You|a] hereby certify it.": "Nora hereby certifies it.",
    "[You|a] must pay and leave.": "Nora must pay and leave.",
    "[I|a] don't know, and [I|a] went home.": "Nora doesn't know, and Nora went home.",
    "[I|a] put it there.": "I put it there.",
    "[I|a] quibble.": "I quibble.",
    "[They|a] were paid.": "Nora was paid.",
    "Do [you|a] agree?": "Does Nora agree?",
    "Why weren't [you|a] there?": "Why wasn't Nora there?",
    "Can [you|a] sign?": "Can Nora sign?",
    "We will let [you|a] know, and tell [you|a] the price.": (
        "We will let Nora know, and tell Nora the price."
    ),
    "We hope [you|a] like it.": "We hope Nora likes it.",
    "Tom and [I|a] agree.": "Tom and I agree.",
    "[I|a] blame [myself|a].": "I blame myself.",
    "Thank [you|a].": "Thank you.",
    "It is late, isn't [she|a]?": "It is late, isn't she?",
}
HER = {
    "It offered [her|a] compensation.": "It offered Nora compensation.",
    "It refused [her|a] application.": "It refused Nora's application.",
    "It dismissed [her|a] objection.": "It dismissed Nora's objection.",
    "[She|a] paid [her|a] damages.": "Nora paid Nora's damages.",
    "They let [her|a] go.": "They let Nora go.",
    "They met [her|a] last week.": "They met Nora last week.",
    "They found [her|a] guilty.": "They found her guilty.",
    "They drove [her|a] home.": "They drove her home.",
    "They sent [her|a] flowers.": "They sent her flowers.",
}
PRONOUNS |= NAMES | {
    f"[Nora|a] left. {text}": expected
    for text, expected in (CONTRACTIONS | AGREEMENT | HER).items()
}
PRONOUNS |= {
    "[The tenants|a] left. [They|a]'re happy.": "The tenants are happy.",
    "[Orvex Holdings|a] sells. [We|a] agree.": "We agree.",
    "We sign. [Neither Party|a] may assign [its|a] rights.": (
        "Neither Party may assign that Party's rights."
    ),
    "We sign. Each Party warrants to [the other Party|a] that [it|a] exists.": (
        "Each Party warrants to the other Party that it exists."
    ),
    "We sign. [Each Party|a] tells the other Party that [it|a] exists.": (
        "Each Party tells the other Party that it exists."
    ),
    "[Norrel|a] signs. [Either party|a] may sell [its|a] van.": (
        "Either party may sell that party's van."
    ),
}
EVERY_MENTION = {
    "[Mara Quill|a] left. [The tenant|a] took [her|a] key.": "Mara Quill took Mara Quill's key.",
    "[Mara|a] left. We kept [the tenant's|a] key.": "We kept Mara's key.",
    "[Mara|a] met [Tom|b]. [[Her|a] lawyer|b] left.": "Tom left.",
    "[Mara|a] left. [The tenant|a] blames [herself|a].": "Mara blames herself.",
    'We sell. [Norrel|a] ([the "Seller"|a]) sells.': 'Norrel (the "Seller") sells.',
    "[Norrel, Inc.|a] sells. [The Seller|a] ships.": "Norrel, Inc. ships.",
    "[Drury|a] left. We met [former pilot Ansel Drury|a].": "We met former pilot Ansel Drury.",
    "[Ansel Drury|a] left. [Drury's|a] van stayed.": "Ansel Drury's van stayed.",
    "See [the report by Rao|a]. See [the report by Iyer|a].": "See the report by Iyer.",
    "[Torvik Court|a] sat. [The Halden Court|a] rose.": "The Halden Court rose.",
    "[Norrel|a] signs. [Each Party|a] pays [the other|a].": "Each Party pays the other.",
}
SUPPLIER = '[Norrel, Inc.|a], a trader in Leeds ([the "Supplier"|a]), sells.'
PARTIES = (
    'This is between [Norrel, Inc.|a] ([the "Supplier"|a]) and [Kestrel Ltd|b] ([the "Buyer"|b])'
)
TERMS = {
    f"{SUPPLIER} [The Supplier|a] ships.": "The Supplier [Norrel, Inc.] ships.",
    f"{SUPPLIER} See [the Supplier's|a] van and [its|a] load.": (
        "See the Supplier [Norrel, Inc.]'s van and Norrel, Inc.'s load."
    ),
    f"{SUPPLIER} [Norrel, Inc.|a] pays [the other Party|a].": "Norrel, Inc. pays the other Party.",
    '"[Supplier|a]" means [Norrel Ltd|a]. [Supplier|a] ships.': "Supplier [Norrel Ltd] ships.",
    'It is by [Mr Jan Sowa|a] ("[the applicant|a]"). [The applicant|a] left.': (
        "The applicant [Mr Jan Sowa] left."
    ),
    '[The Lease Agreement|a] ([the "Agreement"|a]) holds. [This Agreement|a] ends.': (
        "This Agreement ends."
    ),
    'We sell [the presses|a] ([the "Goods"|a]). [The Goods|a] work.': "The Goods work.",
    'Norrel, Inc. and Kestrel Ltd (together, [the "Sellers"|a]) agree. [The Sellers|a] sell '
    "[their|a] van.": (
        "The Sellers [Norrel, Inc. and Kestrel Ltd] sell the Sellers [Norrel, Inc. and Kestrel "
        "Ltd]'s van."
    ),
    '"[Sellers|a]" means Ann Roe, Bob Lund and Orvex Ltd. We pay [the Sellers|a] now.': (
        "We pay the Sellers [Ann Roe, Bob Lund and Orvex Ltd.] now."
    ),
    f'{PARTIES}, (each a "Party" and together [the "Parties"|c]). [The Parties|c] agree that '
    "[each Party|a] pays the Supplier and the Buyer.": (
        "The Parties [Norrel, Inc. and Kestrel Ltd] agree that each Party pays the Supplier and "
        "the Buyer."
    ),
    f'{PARTIES}. Supplier and Buyer are together referred to as [the "Parties"|c]. '
    "[The Parties|c] agree.": "The Parties [Norrel, Inc. and Kestrel Ltd] agree.",
    f'{SUPPLIER} So does Kestrel Ltd ("Kestrel" and, together with the Supplier, '
    '[the "Sellers"|c]). Kestrel signs. [The Sellers|c] agree.': (
        "The Sellers [Norrel, Inc. and Kestrel Ltd] agree."
    ),
}


def certain(document):
    clusters = document.clusters or ()
    return Result(document, Certainty(document, Scores.empty(), clusters, USUAL, clusters))


def given_result(marked_up):
    text = marked_up.translate(str.maketrans("[]", "{}"))
    return certain(marked.labelled("d", *marked.unmarked(text), Source("d", "d")))


def resolved(marked_up, **options):
    return " ".join(given_result(marked_up).resolve(**options).split())


@pytest.mark.parametrize(("marked_up", "expected"), PRONOUNS.items())
def test_a_pronoun_becomes_its_entitys_name(marked_up, expected):
    assert resolved(marked_up).endswith(f". {expected}")


@pytest.mark.parametrize(("marked_up", "expected"), EVERY_MENTION.items())
def test_every_mention_can_become_the_name(marked_up, expected):
    assert resolved(marked_up, every_mention=True).endswith(f". {expected}")


@pytest.mark.parametrize(("marked_up", "expected"), TERMS.items())
def test_a_defined_term_is_followed_by_what_it_stands_for(marked_up, expected):
    text = resolved(marked_up, terms=True)
    assert text.endswith(f". {expected}")
    assert text.count("[") == expected.count("[")


def test_an_entity_has_its_name_its_terms_and_its_mentions():
    result = given_result(f"{SUPPLIER} [The Supplier|a] pays [me|b] and [my|b] staff.")
    assert [(e.name, e.terms) for e in result.entities] == [
        ("Norrel, Inc.", ["Supplier"]),
        (None, []),
    ]
    assert [entity.mentions for entity in result.entities] == result.clusters


def test_replacements_map_each_place_to_the_original():
    result = given_result("😀 [Nora Beck, a clerk|a], left. [She|a]'ll take [her|a] key.")
    assert [
        (result.text[r.start : r.end], result.resolved_text[r.resolved_start : r.resolved_end])
        for r in result.replacements
    ] == [("She'll", "Nora Beck will"), ("her", "Nora Beck's")]
    assert {replacement.name for replacement in result.replacements} == {result.clusters[0][0]}


def test_in_another_language_the_name_follows_in_brackets():
    document = tokenise("d", "Zij kwam. De huurder, Mara, zag haar huis.", language="nl")
    result = certain(document.labelled(((Span(0, 1), Span(3, 5), Span(6, 7), Span(9, 10)),)))
    assert result.resolved_text == "Zij [Mara] kwam. De huurder, Mara, zag haar [Mara] huis."
    assert "De huurder [Mara], Mara," in result.resolve(every_mention=True)


def test_white_space_stays_as_it_is_except_inside_a_name():
    document = tokenise("d", "😀  Mara\r\n  Quill left.\r\n\tShe  ran. ")
    labelled = document.labelled(((Span(1, 3), Span(5, 6)),))
    assert certain(labelled).resolved_text == "😀  Mara\r\n  Quill left.\r\n\tMara Quill  ran. "


WORDS = ["Mara", "her", "his", "it", "US", "or", "/", ",", ".", '"', "'s", "'ll", "The", "copy"]
WORDS += ["you", "are", "(", ")", "and", "each", "Party", "means", '("Sellers")', "Sellers", "'d"]


@given(st.lists(st.sampled_from(WORDS), min_size=1, max_size=14), st.booleans(), st.data())
def test_any_nesting_of_mentions_ends_and_leaves_the_other_words(words, every_mention, data):
    document = tokenise("d", " ".join(["first", *words, "last"]))
    edges = st.integers(1, len(document) - 1)
    spans = st.tuples(edges, edges).filter(lambda pair: pair[0] < pair[1])
    owners = data.draw(st.dictionaries(spans, st.integers(0, 2), max_size=8))
    entities = [[span for span in owners if owners[span] == n] for n in range(3)]
    options = {"every_mention": every_mention, "terms": data.draw(st.booleans())}
    result = certain(document.labelled(entities))
    text = result.resolve(**options)
    assert (text.split()[0], text.split()[-1], text.count("last")) == ("first", "last", 1)
    for one in reversed(result.find_replacements(**options)):
        text = (
            text[: one.resolved_start] + result.text[one.start : one.end] + text[one.resolved_end :]
        )
    assert text == certain(document).resolve(**options) == document.text
    assert len(result.entities) == len(result.clusters)
