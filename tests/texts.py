"""A team's own documents, and an annotator who knows their gold and tells only what is asked."""

from corefloop.annotation.answers import PassageQuery, Review
from corefloop.corpus.document import Span
from corefloop.corpus.tokenising import tokenise

DIFFERENCE = 'It no longer marks "<b>it</b>" (2 times), as in "… read <b>it</b> twice …".'


def contracts(sample):
    """The sample's test documents with a last line added, which makes them new texts."""
    documents = []
    for number, original in enumerate(sample.splits["test"]):
        document = tokenise(f"own-{number}", original.text + "\nEnd.")
        assert document.tokens[: len(original)] == original.tokens
        documents.append(document.labelled(original.clusters))
    return documents


def review_of(document):
    return Review(document.id, Span(0, len(document)), document.clusters)


def span_of(mention):
    return Span(mention["token_start"], mention["token_end"])


def as_range(document, span):
    return dict(zip(("start", "end"), document.characters(span), strict=True))


def from_gold(document, query, annotator):
    """The body of POST /answer, with every mention of the proform's entity."""
    proform, candidate = span_of(query["proform"]), span_of(query["candidate"])
    entity = next((cluster for cluster in document.clusters if proform in cluster), ())
    return {
        "query_id": query["id"],
        "annotator": annotator,
        "verdict": "yes" if candidate in entity else "no",
        "mentions": [as_range(document, span) for span in entity],
        "exhaustive": True,
    }


def review_from_gold(gold, query):
    """The /review request with which a careful annotator answers a passage query."""
    document = gold[query["document_id"]]
    exempt = tuple(map(span_of, query["exempt"]))
    asked = PassageQuery(document.id, span_of(query["passage"]), exempt)
    return {
        "document_id": document.id,
        "passage": query["passage"],
        "exempt": query["exempt"],
        "anchored": True,
        "clusters": [[as_range(document, s) for s in c] for c in asked.part_of(document.clusters)],
    }
