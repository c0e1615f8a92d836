"""The hub is asked for an encoder only if this machine lacks it."""

import shutil
from collections.abc import Iterator
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from threading import Thread

import pytest
from huggingface_hub import constants

from corefloop.common.errors import CorefloopError
from corefloop.model.hub import pinned
from corefloop.model.settings import EncoderSettings
from corefloop.model.span_ranker.encoder import Encoder

COMMIT = "a" * 40
SETTINGS = EncoderSettings(name="ours/tiny", layers=(0, 2))


@pytest.fixture
def requests(monkeypatch: pytest.MonkeyPatch) -> Iterator[list[str]]:
    """Those made to a hub of our own, which is out of order."""
    paths: list[str] = []

    class Hub(BaseHTTPRequestHandler):
        def do_HEAD(self) -> None:
            paths.append(self.path)
            self.send_error(HTTPStatus.SERVICE_UNAVAILABLE)

        do_GET = do_HEAD

    with HTTPServer(("127.0.0.1", 0), Hub) as server:
        Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        address = f"http://127.0.0.1:{server.server_port}"
        template = constants.HUGGINGFACE_CO_URL_TEMPLATE.replace(constants.ENDPOINT, address)
        monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", template)
        monkeypatch.setattr(constants, "ENDPOINT", address)
        monkeypatch.setenv("NO_PROXY", "127.0.0.1")
        yield paths
        server.shutdown()


@pytest.fixture
def cached(tiny_encoder: Path, tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> Path:
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path))
    (refs := tmp_path / "models--ours--tiny" / "refs").mkdir(parents=True)
    (refs / "main").write_text(COMMIT)
    return shutil.copytree(tiny_encoder, refs.with_name("snapshots") / COMMIT)


@pytest.mark.usefixtures("cached")
@pytest.mark.parametrize("revision", [None, COMMIT])
def test_a_cached_encoder_needs_no_request(requests: list[str], revision: str | None) -> None:
    assert Encoder(SETTINGS.model_copy(update={"revision": revision})).width == 32
    assert requests == []


def test_a_download_that_broke_off_asks_once_and_names_the_remedy(
    requests: list[str], cached: Path
) -> None:
    (cached / "model.safetensors").unlink()
    with pytest.raises(CorefloopError, match=r"127\.0\.0\.1.*503.*`hf download ours/tiny`"):
        Encoder(SETTINGS)
    assert len(requests) == 1


def test_a_missing_folder_is_not_blamed_on_the_network(requests: list[str], tmp_path: Path) -> None:
    with pytest.raises(CorefloopError, match="is no folder"):
        Encoder(EncoderSettings(name=str(tmp_path / "gone")))
    assert requests == []


def test_a_commit_that_a_starter_fetched_serves_a_new_model(
    requests: list[str], cached: Path
) -> None:
    refs = cached.parents[1] / "refs"
    (refs / "main").rename(refs / "another-branch")
    assert pinned(SETTINGS).revision is None
    (refs / "another-branch").unlink()
    assert pinned(SETTINGS).revision == COMMIT
    assert Encoder(SETTINGS).width == 32
    assert requests == []
