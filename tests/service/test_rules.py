"""House rules in a workspace: the commands and routes, a running service, and retraining."""

import json
import pickle

import mlflow
import pytest

import corefloop as library
from corefloop.annotation.answers import Review
from corefloop.annotation.house_rules.rule import RULES_FILE, Rule, read_rules
from corefloop.corpus.document import Span
from corefloop.corpus.sample import read_sample
from corefloop.corpus.tokenising import tokenise
from corefloop_pipelines.admin.creation import create_workspace
from corefloop_pipelines.integrations.mlflow.registry import Registry
from corefloop_pipelines.live.stateless import StatelessModel
from corefloop_pipelines.runs import labelled_set
from corefloop_pipelines.runs.records import chosen_run
from corefloop_pipelines.store.tokens import TokenRole
from helpers import add, advance, copy_workspace, corefloop, ok

TEXT = (
    "The tenant keeps this agreement, and the tenant pays pro rata. "
    "The Tenant gets it back pro rata. The clerk told the clerk."
)
NEVER = {"kind": "never", "wordings": ["the tenant"], "annotator": "ana"}
ALWAYS = {"kind": "always", "wordings": ["pro rata"], "annotator": "ana"}


@pytest.fixture(scope="module")
def served(rule_served):
    add(rule_served.workspace, [tokenise(name, f"{TEXT} {name}.") for name in "ABCD"])
    return rule_served


@pytest.fixture(autouse=True)
def no_rules_left(request):
    client = request.getfixturevalue("client") if "client" in request.fixturenames else None
    yield
    if client:
        request.getfixturevalue("served").workspace.tokens.clear()
        for rule in ok(client.get("/rules"))["rules"]:
            ok(client.delete(f"/rules/{rule['id']}"))


def sources(client, name, words):
    """Of the document's mentions with these words."""
    entities = ok(client.get(f"/documents/{name}"))["entities"]
    pairs = (pair for e in entities for pair in zip(e["mentions"], e["sources"], strict=True))
    return [source for mention, source in pairs if mention["text"].lower() == words]


def accept_guesses(client, name):
    clusters = ok(client.get(f"/documents/{name}"))["clusters"]
    ok(client.post("/review", json={"document_id": name, "annotator": "bo", "clusters": clusters}))


def words_in(clusters):
    texts = (m["text"] if isinstance(m, dict) else m.text for c in clusters for m in c)
    return {text.lower() for text in texts} & {"the tenant", "pro rata"}


def test_a_rule_from_the_command_line_holds_at_once_in_the_service(client, served):
    def rules(*words, **options):
        return corefloop("rules", *words, "-w", served.workspace.root, **options)

    view = ok(client.get("/entities/A"))["view"]
    assert sources(client, "A", "the tenant") == ["guessed"] * 3
    preview = ok(client.post("/rules/preview", json=ALWAYS))
    assert (preview["uses"], preview["documents"]) == (8, 4)
    assert {use["document_id"] for use in preview["sample"][:4]} == {*"ABCD"}
    assert "[pro rata]" in rules("add", "--always", "pro rata", "--preview").stdout
    assert json.loads(rules("list", "--json").stdout) == []

    assert "8 uses in 4 documents" in rules("add", "--always", "pro rata").stdout
    rules("add", "--never", "The  Tenant")
    assert "already" in rules("add", "--never", "the tenant").stdout
    clash = rules("add", "--same", "the tenant", "--same", "Ida", succeeds=False)
    assert "contradicts house rule" in clash.stderr
    assert (sources(client, "A", "the tenant"), sources(client, "A", "pro rata")) == (
        [],
        ["rule"] * 2,
    )
    changes = ok(client.get(f"/entities/A?since={view}"))
    assert [source for _, _, source, *_ in changes["mentions"]].count("rule") == 2
    assert words_in(
        ok(client.post("/predict", json={"text": TEXT}))["documents"][0]["clusters"]
    ) == {"pro rata"}
    asked = ok(client.post("/select", json={"document": {"text": TEXT}, "count": 50}))["queries"]
    assert asked and not words_in([[query["proform"] for query in asked]])
    assert "“The Tenant” is never a mention." in ok(client.get("/guidelines"))["text"]

    _, never = json.loads(rules("list", "--json").stdout)
    rules("remove", never["id"])
    assert "has been taken back" in rules("remove", never["id"], succeeds=False).stderr
    assert sources(client, "A", "the tenant") == ["guessed"] * 3
    assert "took back house rule" in corefloop("history", "-w", served.workspace.root).stdout


def test_what_a_reader_only_left_as_the_rule_had_it_lapses_with_the_rule(client):
    accept_guesses(client, "B")
    never, always = (ok(client.post("/rules", json=rule))["id"] for rule in (NEVER, ALWAYS))
    accept_guesses(client, "A")
    assert (sources(client, "B", "the tenant"), sources(client, "B", "pro rata")) == (
        ["accepted"] * 3,
        [],
    )
    assert ok(client.delete(f"/rules/{always}?keep_accepted=true"))["passages"] == 0
    assert ok(client.delete(f"/rules/{never}"))["passages"] == 1
    assert (sources(client, "A", "the tenant"), sources(client, "A", "pro rata")) == (
        ["guessed"] * 3,
        ["accepted"] * 2,
    )
    request = {"annotator": "cy", "kind": "passage"}
    again = [
        ok(client.post("/select", json=request | {"document_id": name}))["queries"] for name in "AB"
    ]
    assert list(map(len, again)) == [1, 0]
    accept_guesses(client, "A")
    assert sources(client, "A", "the tenant") == ["accepted"] * 3
    assert ok(client.get("/documents/A"))["reviewed"]


def test_once_there_is_a_lead_annotators_only_propose(client, served):
    tokens = served.workspace.tokens
    lee, ana, bo = (
        {"Authorization": f"Bearer {tokens.create(name, TokenRole(role))}"}
        for name, role in (("lee", "lead"), ("ana", "annotator"), ("bo", "annotator"))
    )
    proposed = ok(client.post("/rules", json=NEVER, headers=ana))
    path = f"/rules/{proposed['id']}"
    assert (proposed["state"], served.workspace.rules.in_force()) == ("proposed", ())
    assert client.post(f"{path}/accept", headers=ana).status_code == 403
    assert client.delete(path, headers=bo).status_code == 403
    accepted = ok(client.post(f"{path}/accept", headers=lee))
    assert [accepted[key] for key in ("state", "author", "changed_by")] == [
        "in force",
        "ana",
        "lee",
    ]
    assert client.delete(path, headers=ana).status_code == 403
    assert client.post("/rules", json=NEVER | {"kind": "same"}, headers=lee).status_code == 422


def test_a_repeated_correction_is_suggested_until_it_is_declined(client):
    add_to = {"annotator": "bo", "based_on": 0}
    for name in "CD":
        shown = ok(client.get(f"/documents/{name}"))["clusters"]
        words = [m for c in shown for m in c if m["text"].lower() == "the clerk"]
        mentions = [mention | {"entity": None} for mention in words]
        ok(client.post("/save", json=add_to | {"document_id": name, "mentions": mentions}))
    [found] = ok(client.get("/rules/suggestions"))["suggestions"]
    assert (found["kind"], found["corrections"], found["opposite"]) == ("never", 4, 0)
    ok(client.post("/rules/decline", json={"kind": "never", "wordings": found["wordings"]}))
    assert ok(client.get("/rules/suggestions"))["suggestions"] == []


@pytest.mark.usefixtures("rule_model")
def test_rules_go_with_each_version_and_export_and_are_forgotten(rule_workspace, tmp_path):
    workspace = copy_workspace(rule_workspace, tmp_path / "w")
    root, document = workspace.root, tokenise("own", f"{TEXT} Ida saw her cat.")
    add(workspace, [document])
    corefloop("rules", "add", "--never", "the tenant", "-w", root)
    corefloop("rules", "add", "--always", "pro rata", "-w", root)
    rules = (Rule.of("never", "the tenant"), Rule.of("always", "pro rata"))

    corefloop("model", "export", "-o", tmp_path / "model", "-w", root)
    (tmp_path / "a.txt").write_text(TEXT)
    corefloop("predict", tmp_path / "a.txt", "-o", tmp_path / "a.jsonl", "-w", root)
    [written] = library.read(tmp_path / "a.jsonl")
    assert {"the tenant", "pro rata"} & {written.words(s) for c in written.clusters for s in c} == {
        "pro rata"
    }
    for model in (library.load(tmp_path / "model"), pickle.loads(pickle.dumps(library.load(root)))):
        assert words_in(model.predict(TEXT).clusters) == {"pro rata"}
    assert StatelessModel(tmp_path / "model", "live", 1).score(document).ruling.banned
    heir = create_workspace(tmp_path / "heir", read_sample(), tmp_path / "model")
    assert heir.rules.in_force() == rules

    def trained():
        assert advance(workspace, "live")
        data, registry = (
            root / chosen_run(workspace, "live").folder / "data",
            Registry(workspace, "live"),
        )
        example = labelled_set.read_examples(data)[-1]
        return (
            data,
            example,
            registry.version(registry.champion()),
            registry.folder(registry.champion()),
        )

    first = document.sentence_spans[0]
    workspace.answers.append("live", [Review("own", first, (), annotator="ana").as_save()])
    data, example, version, folder = trained()
    assert read_rules(data) == read_rules(folder) == rules
    assert (example.weight(Span(0, 2)), example.weight(Span(first.end, first.end + 2))) == (1, 0.48)
    assert (
        rules[0].sentence in version.tags["house_rules"]
        and rules[0].sentence in version.description
    )
    assert words_in(mlflow.pyfunc.load_model(str(folder.parents[1])).predict([TEXT])[0]) == {
        "pro rata"
    }

    for number in (1, 2):
        corefloop("rules", "remove", number, "-w", root)
    data, example, later, folder = trained()
    assert int(later.version) == int(version.version) + 1
    assert not (data / RULES_FILE).exists() and read_rules(folder) == ()
    assert (example.weight(Span(0, 2)), example.weight(Span(first.end, first.end + 2))) == (0, 0)
