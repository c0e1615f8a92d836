import pytest

from browser import LAPTOP, chromium, chromium_path, sign_in
from corefloop.corpus.document import Span
from corefloop.corpus.tokenising import tokenise
from helpers import running

TEXT = (
    "👩‍👧😀 <script>window.ran=1</script> <img src=x onerror=window.ran=1>\n\n"
    "Mara Quill signed the lease. She read it twice, and her lawyer kept it. "
    "Tom Reed owns the flat. He told her that he would paint it, and she thanked him."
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
    workspace = team([document, long])
    with running("serve", workspace) as service:
        service.workspace = workspace
        yield service


@pytest.fixture(scope="module")
def browser():
    if not chromium_path():
        pytest.skip("Chromium is not on the PATH, and COREFLOOP_CHROMIUM does not name it")
    with chromium() as browser:
        yield browser


@pytest.fixture
def blank(browser, served, client):
    """A new browser profile. The test fails on a script error, or a request to another host."""
    context = browser.new_context(viewport=LAPTOP)
    page, faults = context.new_page(), []
    page.on("pageerror", faults.append)
    page.on("request", lambda r: "//127.0.0.1:" in r.url or faults.append(r.url))
    yield page
    context.close()
    assert faults == []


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
