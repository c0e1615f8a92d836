import pytest

from corefloop.common.errors import CorefloopError
from corefloop.corpus.formats import read_documents


@pytest.fixture
def save(tmp_path):
    def save(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return save


@pytest.fixture
def read(save):
    return lambda name, content, **options: read_documents([save(name, content)], **options)


@pytest.fixture
def refusal(read):
    """The message with which a file is refused."""

    def refusal(name, content, **options):
        with pytest.raises(CorefloopError) as caught:
            read(name, content, **options)
        assert name in str(caught.value)
        return str(caught.value)

    return refusal
