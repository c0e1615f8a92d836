from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import httpx

from helpers import eventually, ok, running, serving


def test_sigkill_under_load_loses_no_acknowledged_answer_and_doubles_none(team):
    workspace, acknowledged, unacknowledged = team(), {}, []

    def annotate(client, name):
        try:
            while queries := ok(client.post("/select", json={"annotator": name}))["queries"]:
                body = {"query_id": queries[0]["id"], "annotator": name, "verdict": "no"}
                unacknowledged.append(body)
                acknowledged[ok(client.post("/answer", json=body))["answer_id"]] = body
                unacknowledged.remove(body)
        except httpx.TransportError:
            return "cut off"

    with running("serve", workspace) as service, ThreadPoolExecutor(8) as pool:
        annotators = [pool.submit(annotate, service.client, f"person {n}") for n in range(8)]
        eventually(lambda: len(acknowledged) >= 40, pause=0.05)
        service.kill()
        assert {annotator.result() for annotator in annotators} == {"cut off"}

    assert acknowledged.keys() <= workspace.answers.in_force("live").keys()
    with serving(workspace) as service:
        for number, body in acknowledged.items():
            assert ok(service.client.post("/answer", json=body))["answer_id"] == number
        for body in unacknowledged:  # Issued before the restart, and perhaps stored already.
            ok(service.client.post("/answer", json=body))
    answers = workspace.answers.in_force("live").values()
    assert len(answers) == len(acknowledged) + len(unacknowledged)
    assert max(Counter(answers).values()) == 1
