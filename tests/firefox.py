"""Real Firefox, driven by WebDriver BiDi. Playwright drives only its own build of it."""

import json
import shutil
import subprocess
from contextlib import contextmanager

from websockets.sync.client import connect

from helpers import eventually

KEYS = {"Enter": "\ue007", "Shift": "\ue008", "Control": "\ue009"}
_PLACE = """(selector, share) => {
  const box = [...document.querySelectorAll(selector)].at(-1)?.getBoundingClientRect();
  return box?.width && [box.left + share * box.width, box.top + box.height / 2].map(Math.round);
}"""


def firefox_path():
    return shutil.which("firefox-esr") or shutil.which("firefox")


class Tab:
    def __init__(self, socket):
        self._socket, self.errors = socket, []
        self._send("session.new", capabilities={})
        self._send("session.subscribe", events=["log.entryAdded"])
        self._context = self._send("browsingContext.getTree")["contexts"][0]["context"]

    def goto(self, url):
        self._send("browsingContext.navigate", context=self._context, url=url, wait="complete")

    def evaluate(self, function, *arguments):
        call = f"Promise.resolve(({function})(...{json.dumps(arguments)})).then(JSON.stringify)"
        target = {"context": self._context}
        reply = self._send("script.evaluate", expression=call, target=target, awaitPromise=True)
        assert reply["type"] == "success", reply
        return json.loads(reply["result"].get("value", "null"))

    def place(self, selector, share=0.5):
        """That share of the way along the last such element, once it shows."""
        return eventually(lambda: self.evaluate(_PLACE, selector, share), seconds=60)

    def point(self, place):
        self._act("pointer", [_move(place)])

    def drag(self, start, end):
        """From a place to itself, it is a click."""
        halfway = [(one + other) // 2 for one, other in zip(start, end, strict=True)]
        down, up = ({"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp"))
        self._act("pointer", [_move(start), down, _move(halfway), _move(end), up])

    def press(self, *keys):
        for key in keys:
            with self.holding(key):
                pass

    @contextmanager
    def holding(self, key):
        self._act("key", [{"type": "keyDown", "value": KEYS.get(key, key)}])
        yield
        self._act("key", [{"type": "keyUp", "value": KEYS.get(key, key)}])

    def _act(self, device, actions):
        source = {"type": device, "id": device, "actions": actions}
        self._send("input.performActions", context=self._context, actions=[source])

    def _send(self, method, **parameters):
        self._socket.send(json.dumps({"id": 1, "method": method, "params": parameters}))
        while (message := json.loads(self._socket.recv(timeout=120)))["type"] == "event":
            if message["params"].get("type") == "javascript":
                self.errors.append(message["params"]["text"])
        assert message["type"] == "success", message
        return message["result"]


def _move(place):
    return {"type": "pointerMove", "x": place[0], "y": place[1]}


@contextmanager
def firefox(profile):
    """It can look up no name, and so calls no server of its maker's."""
    (profile / "user.js").write_text('user_pref("network.dns.disabled", true);\n')
    command = [firefox_path(), "--headless", "--no-remote", "--profile", profile]
    command += ["--remote-debugging-port", "0", "--window-size", "1366,768"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            address = next(line.split()[-1] for line in process.stderr if "BiDi listening" in line)
            with connect(f"{address}/session", proxy=None, open_timeout=120) as socket:
                yield Tab(socket)
        finally:
            process.terminate()
