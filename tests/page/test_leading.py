"""A lead and two annotators, in the page."""

import re
from zipfile import ZipFile

import mlflow
import pytest
from playwright.sync_api import expect

from browser import confirm, mark, open_document, press, select, settled, sign_in, tag
from corefloop.annotation.answers import Review, Save
from corefloop.annotation.answers.save import Naming
from corefloop.corpus.document import Span
from corefloop.corpus.tokenising import tokenise
from corefloop_pipelines.integrations.mlflow.registry import Registry
from corefloop_pipelines.integrations.mlflow.tracking_store import tracking_uri
from corefloop_pipelines.integrations.prefect.server import starting_lock
from corefloop_pipelines.runs.records import chosen_run
from corefloop_pipelines.store.answer_index import AnswerIndex
from helpers import eventually, ok, serving
from texts import DIFFERENCE


def register_again(workspace):
    """The first model as a version 2 that is not in use, without the wait for a training."""
    registry, run = Registry(workspace, "live"), chosen_run(workspace, "live")
    first = registry.version(1)
    mlflow.set_tracking_uri(tracking_uri(workspace))  # A client looks for the source there.
    registry.client.create_model_version("live", first.source, tags=first.tags)
    changes = {"number": 1, "model_version": 2, "differences": [DIFFERENCE]}
    run.sessions.append(run.sessions[0].model_copy(update=changes))
    run.save(workspace)


@pytest.fixture(scope="module")
def served(team, document):
    workspace = team([document], overlap=1, entity_types=["party", "thing"])
    register_again(workspace)
    (workspace.root / "guidelines.md").write_text("# Ours\nMark <img src=x> parties.")
    with serving(workspace) as service:
        yield service


@pytest.fixture
def person(new_page, served):
    def signed_in(name):
        sign_in(page := new_page(), served.url, name, view="")
        return page

    return signed_in


def tab(page, name):
    page.keyboard.press("o")
    page.get_by_role("button", name=name).click()


def test_a_lead_settles_a_blind_second_opinion_and_excludes_its_author(
    person, served, at, document
):
    she, ana = at("She"), person("ana")
    ana.keyboard.press("i")
    expect(ana.locator(".guidelines")).to_contain_text("Mark <img src=x> parties.")
    ana.keyboard.press("Escape")
    tag(ana, she).click()
    ana.keyboard.press("!")
    ana.get_by_label("Note").fill("Is <b>she</b> a party?")
    press(ana, "Enter")
    ana.keyboard.press("r")
    ana.get_by_label("Type").select_option("party")
    ana.get_by_role("button", name="Keep").click()
    press(ana, "Delete")
    confirm(ana)

    bo = person("bo")
    tag(bo, at("He")).click()
    press(bo, "Delete")
    bo.reload()
    settled(bo)
    expect(bo.locator("#documents .title")).to_contain_text("Second opinion")
    expect(mark(bo, she)).to_be_visible()
    expect(mark(bo, at("He"))).to_have_count(0)
    confirm(bo)

    lee = person("lee")
    tab(lee, "Flags (1)")
    expect(lee.locator(".flag")).to_contain_text("Is <b>she</b> a party?")
    lee.get_by_role("button", name="Dealt with").click()
    expect(lee.locator(".flag")).to_have_count(0)
    tab(lee, "Disputes (2)")
    expect(lee.get_by_role("heading", name="2 mentions in")).to_be_visible()
    for key, left in ((".", "1 mention in"), ("u", "2 mentions in"), (".", "1 mention in")):
        expect(lee.locator("#overview")).to_have_attribute("aria-busy", "false")
        lee.keyboard.press(key)
        expect(lee.get_by_role("heading", name=left)).to_be_visible()
    assert AnswerIndex(served.workspace.answers).state(document.id).decisions.entity_of(she)

    tab(lee, "People")
    expect(lee.get_by_role("row", name="ana and bo")).to_be_visible()
    lee.get_by_role("row").filter(has=lee.get_by_role("button", name="bo", exact=True)).get_by_role(
        "button", name="Exclude"
    ).click()
    lee.keyboard.press("Enter")
    expect(lee.locator("#overview > .notice")).to_contain_text("Excluded 1 answer of bo")
    tab(lee, "Disputes")
    expect(lee.get_by_role("heading", name="0 mentions in")).to_be_visible()
    bo.reload()
    expect(bo.locator("#excluded")).to_be_visible()


def test_a_lead_settles_like_disputes_at_once_and_merges_namesakes(
    person, served, at, document, confirmed
):
    mara, tom = (at("Mara Quill"), at("She"), at("her")), (at("Tom Reed"), at("He"), at("he"))
    whole, moved = Span(0, len(document)), (at("her", 1), at("she"))
    readings = {"cy": ((*mara, *moved), tom), "dee": (mara, (*tom, *moved))}
    reviews = [Review(document.id, whole, c, annotator=n, based_on=0) for n, c in readings.items()]
    served.workspace.answers.append("live", reviews)
    lee = person("lee")
    tab(lee, "Disputes (2)")
    expect(lee.get_by_role("heading", name="2 mentions in")).to_be_visible()
    for key, left in ((">", "0 mentions in"), ("u", "2 mentions in"), ("<", "0 mentions in")):
        lee.keyboard.press(key)
        expect(lee.get_by_role("heading", name=left)).to_be_visible()
        expect(lee.locator("#overview")).to_have_attribute("aria-busy", "false")
    assert confirmed(document.id) == readings["cy"]

    state = AnswerIndex(served.workspace.answers).state(document.id)
    naming = Naming(state.decisions.entity_of(tom[0]), "mara quill")
    served.workspace.answers.append("live", [Save(document.id, state.version, namings=(naming,))])
    expect(lee.locator(".namesakes")).to_be_visible()
    lee.get_by_role("button", name="Merge them (5 and 3 mentions)").click()
    expect(lee.locator("#overview > .notice")).to_contain_text("Merged the entities")
    assert len(confirmed(document.id)) == 1
    expect(lee.locator("#overview")).to_have_attribute("aria-busy", "false")
    lee.keyboard.press("u")
    lee.get_by_role("button", name="They are different").click()
    expect(lee.locator(".namesakes")).to_have_count(0)
    assert confirmed(document.id) == readings["cy"]


def test_a_lead_adds_and_manages_documents(person, served, tmp_path):
    (tmp_path / "deed.txt").write_text("Ida Vale sold her barn.")
    lee, ana = person("lee"), person("ana")
    tab(lee, "Corpus")
    with lee.expect_file_chooser() as chooser:
        lee.get_by_role("button", name="Add documents").click()
    chooser.value.set_files(tmp_path / "deed.txt")
    row = lee.get_by_role("row", name="deed")
    expect(row).to_be_visible()
    open_document(ana, "deed")
    select(ana, (2, 3))
    for action, state in (("Finish these first", "to finish first"), ("Remove", "removed")):
        row.get_by_role("checkbox").check()
        lee.get_by_role("button", name=action).click()
        expect(row).to_contain_text(state)
    assert (
        served.workspace.documents.unlabelled("deed").tokens
        == tokenise("", "Ida Vale sold her barn.").tokens
    )

    row.get_by_role("checkbox").check()
    lee.get_by_role("button", name="Erase").click()
    expect(lee.get_by_role("dialog")).to_contain_text("cannot be undone")
    lee.keyboard.press("Enter")  # Alone, it does nothing.
    lee.get_by_label("Type “erase”").fill("erase")
    lee.keyboard.press("Enter")
    expect(lee.locator("#overview > .notice")).to_contain_text("Backups still hold it")
    expect(row).to_have_count(0)
    press(ana, "Control+s")
    expect(ana.get_by_text("A lead has erased this document")).to_be_visible()
    ana.reload()
    expect(ana.locator("#documents")).to_contain_text(re.compile("Mara Quill|No passage is left"))

    token = served.workspace.tokens.create("lee", "lead")
    lee.reload()
    lee.get_by_label("Token").fill(token)
    lee.keyboard.press("Enter")
    expect(lee.get_by_role("button", name="Corpus")).to_be_visible()
    served.workspace.tokens.clear()


def test_a_lead_sees_what_differs_and_chooses_and_exports_a_version(person, served):
    lee = person("lee")
    tab(lee, "Progress")
    retraining = lee.locator(".card", has=lee.get_by_role("heading", name="Retraining"))
    expect(retraining).to_contain_text(f"{DIFFERENCE}Version 2 is not in use; version 1 is.")
    tab(lee, "Versions")
    second = lee.get_by_role("group", name="Version 2")
    expect(second).to_contain_text(DIFFERENCE)
    second.get_by_role("button", name="Use this version").click()
    expect(lee.locator("#overview > .notice")).to_contain_text("To go back, use version 1.")
    expect(second.get_by_text("In use", exact=True)).to_be_visible()
    eventually(lambda: ok(served.client.get("/status"))["model"]["version"] == 2)
    with lee.expect_download() as download:
        lee.get_by_role("group", name="Version 1").get_by_role("button", name="Export").click()
    assert download.value.suggested_filename == "live-1.zip"
    assert b'"version": 1,' in ZipFile(download.value.path()).read("origin.json")
    tab(lee, "People")
    expect(lee.get_by_text("lee put live version 2 in use, in place of version 1.")).to_be_visible()


def test_retrain_can_be_pressed_while_up_is_starting(person, served):
    with starting_lock(served.workspace):
        lee = person("lee")
        tab(lee, "Progress")
        expect(lee.get_by_text("still starting. If you press Retrain now")).to_be_visible()
        lee.get_by_role("button", name="Retrain").click()
        expect(lee.get_by_text("still starting. The retraining will begin")).to_be_visible()
