"""A local server that speaks OpenAI's protocol, and plays back documents' labels as marked text."""

import json
import re
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from corefloop.annotation.decisions.state import Decisions
from corefloop.annotation.language_model.prompt import as_marked_text
from corefloop.corpus.document import Span
from corefloop.corpus.pronouns import PRONOUN_KINDS

TOKENS = 100  # What it says that a request costs.


class Playback:
    """`act(number, marked)` may give other text, or a status with headers and a body."""

    def __init__(self, documents, act):
        self.documents, self.act = documents, act
        self.url, self.requests, self.headers, self.asked = "", [], [], []
        self._lock = threading.Lock()

    def respond(self, request, headers):
        question = request["messages"][-1]["content"]
        words = re.search(r"<passage>\n(.*)\n</passage>\Z", question, re.DOTALL)[1]
        document, passage = self.find(words)
        with self._lock:
            self.requests.append(request)
            self.headers.append({name.lower(): value for name, value in headers.items()})
            self.asked.append((document.id, passage))
            number = len(self.asked)
        reply = self.act(number, marked_text(document, passage, question))
        if not isinstance(reply, str):
            return reply
        choice = {"index": 0, "message": {"role": "assistant", "content": reply}}
        return 200, {}, {"choices": [choice], "usage": {"total_tokens": TOKENS}}

    def find(self, words):
        [document] = (d for d in self.documents if words in d.text)
        left, (starts, ends) = document.text.index(words), zip(*document.offsets, strict=True)
        return document, Span(starts.index(left), ends.index(left + len(words)) + 1)


def marked_text(document, passage, question):
    """An entity has the first listed label that has one of its wordings, pronouns aside."""
    listed = re.findall(r"^([\w-]+): (.*) \((?:last|later) in", question, re.MULTILINE)
    owners = {span: str(n) for n, cluster in enumerate(document.clusters) for span in cluster}
    labels = []
    for number, cluster in enumerate(document.clusters):
        own = {w for w in map(document.words, cluster) if w.lower() not in PRONOUN_KINDS}
        found = [label for label, wordings in listed if own & set(wordings.split("; "))]
        labels.append(found[0] if found else f"new-{number}")
    inside = (span for span in owners if span.within(passage))
    closing = iter(sorted(inside, key=lambda span: (span.end, -span.start)))
    text = as_marked_text(document, passage, Decisions(), owners)
    return re.sub(r"\|[\w-]+\}", lambda _: f"|{labels[int(owners[next(closing)])]}}}", text)


@contextmanager
def playing_back(documents, act=lambda number, marked: marked):
    playback = Playback(documents, act)

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            status, headers, body = playback.respond(request, self.headers)
            content = json.dumps(body).encode()
            self.send_response(status)
            headers = {
                "Content-Type": "application/json",
                "Content-Length": len(content),
                **headers,
            }
            for header in headers.items():
                self.send_header(*header)
            self.end_headers()
            self.wfile.write(content)

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        playback.url = f"http://127.0.0.1:{server.server_port}/v1"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield playback
        finally:
            server.shutdown()
