import pytest

from browser import LAPTOP, chromium, chromium_path, open_document, pass_preface, sign_in
from corefloop.corpus.document import Span
from corefloop.corpus.tokenising import tokenise
from corefloop_pipelines.store.answer_index import AnswerIndex
from helpers import serving

TEXT = (
    "👩‍👧😀 <script>window.ran=1</script> <img src=x onerror=window.ran=1>\n\n"
    "Mara Quill signed the lease. She read it twice, and her lawyer kept it. "
    "Tom Reed owns the flat. He told her that he would paint it, and she thanked him."
)
TERMS = 'This Agreement is between Norrel, Inc. (the "Seller") and its customer.\n\n' + "".join(
    f"{n}. The Seller shall deliver lot {n} to zorbix, and you shall pay your fee on time.\n\n"
    for n in range(1, 29)
)


@pytest.fixture(scope="session")
def document():
    return tokenise("<b>lease</b>", TEXT)


@pytest.fixture(scope="module")
def served(team, document, sample):
    long = tokenise(
        "long",
        "\n".join(
            ["Odile Varga wrote.", *(d.text for d in sample.splits["dev"]), "Odile Varga left."]
        ),
    )
    workspace = team(
        [
            document,
            long,
            tokenise("terms", TERMS),
            tokenise("untouched", "Ida lost her key."),
            tokenise("kept", "Ida found her key."),
        ]
    )
    live = workspace.experiments / "live.yaml"
    live.write_text(live.read_text().replace("tokens: 250", "tokens: 300"))
    with serving(workspace) as service:
        yield service


@pytest.fixture(scope="module")
def browser():
    if not chromium_path():
        pytest.skip("Chromium is not on the PATH, and COREFLOOP_CHROMIUM does not name it")
    with chromium() as browser:
        yield browser


@pytest.fixture
def new_page(browser, served, client):
    """Makes a browser profile. The test fails on a script error, or a request to another host."""
    contexts, faults = [], []

    def make():
        contexts.append(browser.new_context(viewport=LAPTOP))
        page = contexts[-1].new_page()
        page.on("pageerror", faults.append)
        page.on("request", lambda r: "//127.0.0.1:" in r.url or faults.append(r.url))
        return page

    yield make
    for context in contexts:
        context.close()
    assert faults == []


@pytest.fixture
def blank(new_page):
    return new_page()


@pytest.fixture
def working_on(new_page, served):
    """Someone's page, open on a document's first free passage."""

    def open_at(name, annotator="ana", past_opening=True):
        page = new_page()
        sign_in(page, served.url, annotator, view="")
        open_document(page, name)
        if past_opening:
            pass_preface(page)
        return page

    return open_at


@pytest.fixture
def confirmed(served):
    """Gives the entities that people have made in a document."""
    return lambda name: (
        AnswerIndex(served.workspace.answers).state(name).constraints().clusters(singletons=True)
    )


@pytest.fixture
def page(blank, served):
    sign_in(blank, served.url)
    return blank


@pytest.fixture
def log(served):
    """Gives the answers in force."""
    return lambda: list(served.workspace.answers.in_force("live").values())


@pytest.fixture
def at(document):
    """`at("it", 1)` is the span of the second "it"."""

    def find(words, occurrence=0):
        words = tuple(words.split())
        spans = (Span(n, n + len(words)) for n in range(len(document)))
        return [span for span in spans if document.tokens[slice(*span)] == words][occurrence]

    return find
