"""The service goes on reading while nothing can be written, and recovers."""

import resource

import pytest

from helpers import ok, running


@pytest.fixture(scope="module")
def served(team):
    """The command itself, since it chooses where metrics are kept.

    No other test may share it: the limit on files would also stop the metrics' file from growing.
    """
    with running("serve", team()) as service:
        yield service


def test_reads_go_on_and_writes_are_refused_until_there_is_room(served, client):
    def limit_files(size):
        for process in served.family():
            process.rlimit(resource.RLIMIT_FSIZE, (size, resource.RLIM_INFINITY))

    name = ok(client.get("/documents"))["documents"][0]["id"]
    review = {"document_id": name, "annotator": "ana", "clusters": []}
    mapped = {file.path for process in served.family() for file in process.memory_maps()}
    metrics = {path for path in mapped if "prometheus_multiproc" in path}
    assert metrics and all(path.startswith("/dev/shm/") for path in metrics)
    limit_files(1)
    try:
        refused = client.post("/review", json=review)
        assert (refused.status_code, "is full" in refused.json()["error"]) == (503, True)
        assert ok(client.get(f"/entities/{name}"))["mentions"]
        ok(client.post("/predict", json={"text": "She read it."}))
        assert ok(client.get("/status"))["answers"] == 0
    finally:
        limit_files(resource.RLIM_INFINITY)
    ok(client.post("/review", json=review))
