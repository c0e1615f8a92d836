import hashlib
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

from corefloop.common.errors import CorefloopError
from corefloop.corpus.published import SOURCES, Source, download, read_corpus

FILES = {
    name: f"#begin document ({name}); part 000\n{name} 0 0 {name} (0)\n"
    f"{name} 0 1 left -\n{name} 0 2 her (0)\n\n#end document\n"
    for name in ("Ana", "Bea", "Cleo")
}


class Tiny(Source):
    def manifest(self):
        return [
            {"document": name, "split": split, "sha256": hashlib.sha256(text.encode()).hexdigest()}
            for (name, text), split in zip(FILES.items(), ("train", "dev", "test"), strict=True)
        ]


TINY = Tiny("tiny", "owner/tiny", "abc", "coref/{document}.conll", singletons=False)


@pytest.fixture
def host(tmp_path):
    """The address of a local server, and the folder that stands for the pinned commit."""
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path / "site")
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        served = tmp_path / "site/owner/tiny/abc/coref"
        served.mkdir(parents=True)
        for name, text in FILES.items():
            (served / f"{name}.conll").write_text(text)
        yield f"http://127.0.0.1:{server.server_port}", served
        server.shutdown()


def test_a_download_is_read_and_not_repeated(host, tmp_path):
    url, served = host
    download(TINY, tmp_path / "copy", url)
    (served / "Ana.conll").unlink()
    download(TINY, tmp_path / "copy", url)
    corpus = read_corpus(TINY, tmp_path / "copy")
    assert [split[0].tokens[0] for split in corpus.splits.values()] == list(FILES)
    assert corpus.notes == ()


def test_a_file_with_another_hash_is_never_written(host, tmp_path):
    url, served = host
    (served / "Bea.conll").write_text(FILES["Ana"])
    with pytest.raises(CorefloopError, match=r"Bea\.conll does not have its pinned SHA-256"):
        download(TINY, tmp_path / "copy", url)
    assert not (tmp_path / "copy/coref/Bea.conll").exists()


def test_a_failed_download_points_to_a_local_copy(host, tmp_path):
    url, served = host
    (served / "Ana.conll").unlink()
    with pytest.raises(CorefloopError, match=r"404.*--from"):
        download(TINY, tmp_path / "copy", url)


@pytest.mark.parametrize(
    ("name", "documents", "tokens"),
    [
        ("ontogum", [177, 30, 30], [177_410, 28_119, 28_397]),
        ("litbank", [80, 10, 10], [169_456, 20_438, 20_638]),
    ],
)
def test_the_published_corpora_have_their_pinned_hashes(
    name, documents, tokens, test_data, host, tmp_path
):
    source = SOURCES[name]
    link = tmp_path / "site" / source.repository / source.commit
    link.parent.mkdir(parents=True)
    link.symlink_to(test_data / "corpora" / name)
    download(source, tmp_path / "copy", host[0])
    splits = read_corpus(source, tmp_path / "copy").splits.values()
    assert list(map(len, splits)) == documents
    assert [sum(map(len, split)) for split in splits] == tokens
