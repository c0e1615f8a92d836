"""Text without spaces, and text from right to left, from the workspace to the page and back."""

import base64

import pytest
from playwright.sync_api import expect

from browser import confirm, press, select, token
from corefloop.annotation.answers import Review
from corefloop.corpus.document import Span
from corefloop_pipelines.admin.creation import create_workspace
from helpers import advance, copy_workspace, ok, serving

# The text, the tokens of a name that it has twice, those of a pronoun, and its direction.
CASES = {
    "zh": ("𠮷田租了房子。她说：“𠮷田会付钱。”", [Span(0, 2), Span(11, 13)], Span(7, 8), "ltr"),
    "he": (
        "IBM שכרה דירה. דנה כהן חתמה, והיא שילמה. היא דנה כהן.",
        [Span(4, 6), Span(12, 14)],
        Span(11, 12),
        "rtl",
    ),
    "ar": ("وقعت ليلى حسن العقد. هي ليلى حسن.", [Span(1, 3), Span(6, 8)], Span(5, 6), "rtl"),
}


@pytest.fixture(scope="module", params=CASES)
def served(request, tmp_path_factory, sample, quick):
    folder = tmp_path_factory.mktemp(request.param)
    made = create_workspace(folder / "new", sample, language=request.param)
    workspace = copy_workspace(made.root, folder / "w", **quick)
    advance(workspace, "live")
    with serving(workspace) as service:
        yield service


def test_an_entity_is_marked_and_named_at_exact_offsets(
    served, client, working_on, confirmed, tmp_path
):
    language = served.workspace.language
    text, names, pronoun, direction = CASES[language]
    file = {"name": "lease.txt", "content": base64.b64encode(text.encode()).decode()}
    ok(client.post("/documents", json={"files": [file]}))
    document = served.workspace.documents.unlabelled("lease")
    sent = ok(client.post("/select", json={"document": {"text": text}, "kind": "passage"}))
    assert sent["queries"][0]["passage"]["token_end"] == len(document)
    served.workspace.answers.append(
        "live", [Review("lease", Span(0, len(document)), (), annotator="ana")]
    )

    page = working_on("lease")
    expect(page.locator("#documents .reader p").first).to_have_css("direction", direction)
    for name in names:  # The second joins the first, by its words.
        select(page, name)
    token(page, pronoun.end).click()
    press(page, "ArrowRight" if direction == "rtl" else "ArrowLeft", "1")
    page.screenshot(path=tmp_path / "page.png")
    confirm(page)

    assert confirmed("lease") == (tuple(sorted([*names, pronoun])),)
    [entity] = ok(client.get("/documents/lease"))["entities"]
    assert entity["name"] == document.words(names[0]) == document.words(names[1])
    assert [text[m["start"] : m["end"]] for m in entity["mentions"]] == [
        document.words(span) for span in sorted([*names, pronoun])
    ]
