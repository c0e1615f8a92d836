"""What a language model is asked, and which of its replies count."""

from dataclasses import replace
from pathlib import Path

import pytest

from corefloop.annotation.decisions.state import Decisions
from corefloop.annotation.language_model.prompt import Brief, Question, as_marked_text
from corefloop.annotation.language_model.replies import Unusable, read_reply
from corefloop.corpus.document import Span
from corefloop.corpus.formats import marked
from corefloop.corpus.formats.source import Source

START = "{Norrel, Inc.|a} ({the Seller|a}) sells to {Ada Quill|b}. "
RIGHT = "{The Seller|a} ships {{its|a} presses|p}:\n\n  \\{x\\|y\\}.  {She|b} insures {them|p}."
WHOLE = marked.labelled("d", *marked.unmarked(START + RIGHT), Source(Path("d"), "d"))
PASSAGE = Span(WHOLE.tokens.index("The"), len(WHOLE))
OWNERS = {span: str(n) for n, cluster in enumerate(WHOLE.clusters) for span in cluster}
QUESTION = Question(WHOLE.unlabelled(), PASSAGE, Decisions(), OWNERS)
SELLER, BUYER = QUESTION.listed
RIGHT = RIGHT.replace("|a}", f"|{SELLER}}}").replace("|b}", f"|{BUYER}}}")
BARE = (
    QUESTION.messages(Brief(""))[-1]["content"].split("<passage>\n")[1].removesuffix("\n</passage>")
)


def read(reply):
    save = read_reply(QUESTION, reply, "model", singletons=False)
    return [
        [WHOLE.words(s) for s in (*a[:1], *g)]
        for g, a in zip(save.groups, save.anchors, strict=True)
    ]


@pytest.mark.parametrize(
    "reply",
    [
        RIGHT,
        " ".join(RIGHT.split()).replace("{She|", "{ She | ").replace("{them", "{the\nm"),
        RIGHT.replace("|p}", "|P}", 1).replace("{She", "S{he"),
        f"Sure! Here is the passage, with {{marks}} added.\n\n{RIGHT}\n",
        f"Marked text: {RIGHT}",
        f"I used {{words|label}}.\n```text\n{RIGHT}\n```\nTell me if {{it|x}} is wrong.",
        f"<passage>\n{RIGHT}\n</passage>\nDone.",
        f"<think>\nA draft:\n```\n{RIGHT.replace('{them|p}', 'them')}\n```\n</think>\n\n{RIGHT}",
        f"It is {{a|b}}, I think.</think>{RIGHT}",
        f"```\n{BARE}\n```\nbecomes\n```\n{RIGHT}\n```",
    ],
)
def test_a_reply_is_read_in_the_forms_that_models_give(reply):
    assert read(reply) == [
        ["the Seller", "The Seller", "its"],
        ["its presses", "them"],
        ["Ada Quill", "She"],
    ]


@pytest.mark.parametrize(
    "reply",
    [
        "",
        "I cannot help with that.",
        RIGHT.replace("ships", "sells"),
        RIGHT[:-1],
        RIGHT + "\nThe Buyer pays.",
        "The Buyer pays. " + RIGHT,
        START + "\n" + RIGHT,
        RIGHT.replace("|p}", "}"),
        RIGHT.replace("{She", "{{She"),
        f"<think>\n{RIGHT}",
        f"```\n{RIGHT}\n```\nor\n```\n{RIGHT.replace('{them|p}', 'them')}\n```",
    ],
)
def test_any_other_text_is_refused(reply):
    with pytest.raises(Unusable):
        read(reply)


def test_a_refusal_tells_the_model_where_it_strayed():
    with pytest.raises(Unusable, match=r"has 'hips its presses.* where the reply has 'ells its"):
        read(RIGHT.replace("ships", "sells"))


def test_an_example_is_a_reply_that_would_count():
    example = as_marked_text(WHOLE, PASSAGE, Decisions(), OWNERS)
    assert not read_reply(QUESTION, example, "model", singletons=False).doubted


def test_a_documents_words_stay_out_of_the_instructions():
    spoken = replace(WHOLE.unlabelled(), speakers=("Bo",) * len(WHOLE))
    brief = Brief("Mark the parties.", ["Never mark “hereof”."], [RIGHT])
    system, shown, example, asked = replace(QUESTION, document=spoken).messages(brief)
    assert all(words in system["content"] for words in ("Mark the parties.", "“hereof”"))
    assert "Quill" not in system["content"]
    assert (shown["content"], example["content"]) == (f"<passage>\n{BARE}\n</passage>", RIGHT)
    assert f"{BUYER}: Ada Quill (" in asked["content"]
    assert "Bo speaks from: The Seller" in asked["content"]
    assert "|" not in asked["content"].replace("\\|", "")
