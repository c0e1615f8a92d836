"""How well a language model labels dev passages from the prompt of `corefloop annotate`.

python benchmarks/language_model.py write|score CORPORA FOLDER

`write` puts each passage's messages in FOLDER, as NAME.json and, to read, as NAME.prompt.txt. Have
a model answer each one alone, and save its reply as NAME.reply.txt. `score` then reads the replies
as the command does. A passage whose reply is missing or refused keeps the starter's guesses.

As in a new workspace, the entities that a prompt lists are the starter's guesses, so no label of a
dev document is in any prompt. The examples are from training documents. F1 is CoNLL's, on the
passage's mentions alone. "Wrong entity" also counts the links to the rest of the document.
"""

import json
import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from importlib.resources import files
from pathlib import Path

import corpora
from corefloop import load
from corefloop.annotation.agreement import part_in
from corefloop.annotation.constraints import Constraints
from corefloop.annotation.decisions import merged
from corefloop.annotation.decisions.constraining import constraints_of
from corefloop.annotation.decisions.entity_list import owners_in
from corefloop.annotation.decisions.state import Decisions
from corefloop.annotation.decoding import decode, decode_entities
from corefloop.annotation.language_model.prompt import EXAMPLES, Brief, Question, as_marked_text
from corefloop.annotation.language_model.replies import Unusable, read_reply
from corefloop.annotation.scores import Scores
from corefloop.corpus.document import Clusters, Document, Span
from corefloop.evaluation.corrections import mistaken
from corefloop.evaluation.metrics import evaluate
from corefloop.selection.passages import PassageSettings, fixed_passages

sys.path.append(str(Path(__file__).parents[1] / "infra"))
from starter.excerpts import labelled_excerpts

PASSAGES, TOKENS = 20, PassageSettings().tokens
LITBANK_GUIDELINES = """\
# Guidelines for fiction

- Mark every mention of a person, a facility (a house, a room, a road, a garden), a place (a town,
  a country, a river, the world), an organisation or a vehicle. Mark no other thing, and no time.
- Mark names, descriptions and personal pronouns, with possessive and reflexive ones. Mark an entity
  even if it is mentioned only once, and generic ones too: "a gentleman", "no one", "people".
- Animals and things count as people only if they speak or think.
- Mark the whole noun phrase, with its article and all that modifies it, relative clauses included.
  Mentions can lie inside others: {{her|anna} father|father}.
- A title belongs to a name. A possessive 's stays outside the mention.
- Leave relative pronouns, and an "it" that refers to nothing.
- "I" is whoever speaks or narrates at that point, and "you" is whoever is addressed.
- An apposition, and what someone is said to be ("a doctor" in "Tom was a doctor"), is a mention of
  an entity of its own.
- A group is one entity, apart from its members. Mark "A and B" only if something points back to it.
- Two generic mentions are two entities, unless one points back to the other.
"""


def sets(folder: Path) -> Iterator[tuple[str, Brief, list[tuple[Document, Span]], bool]]:
    """Each with its name, its brief, its passages, and whether entities of one mention count."""
    default = (files("corefloop_pipelines") / "template/guidelines.md").read_text("utf-8")
    contracts = {s: labelled_excerpts(folder, "contracts-*", s) for s in ("train", "dev")}
    litbank = corpora.read("litbank", folder / "litbank").splits
    for name, splits, guidelines in (
        ("contracts", contracts, default),
        ("litbank", litbank, LITBANK_GUIDELINES),
    ):
        examples = [_example(*place) for place in _spread(splits["train"], EXAMPLES)]
        yield (
            name,
            Brief(guidelines, (), examples),
            _spread(splits["dev"], PASSAGES),
            name == "litbank",
        )


def _spread(documents: Sequence[Document], count: int) -> list[tuple[Document, Span]]:
    """One from each document in turn. Every fifth is an opening, and the others are not."""
    chosen = []
    for turn in range(count):
        rounds, document = turn // len(documents), documents[turn % len(documents)]
        first, *later = fixed_passages(document, TOKENS)
        is_opening = turn % 5 == 0 and not rounds
        chosen.append((document, first if is_opening else later[(turn + rounds) % len(later)]))
    assert len({(document.id, passage) for document, passage in chosen}) == count
    return chosen


def _example(document: Document, passage: Span) -> str:
    owners = {span: str(n) for n, cluster in enumerate(document.clusters or ()) for span in cluster}
    return as_marked_text(document, passage, Decisions(), owners)


def _question(document: Document, passage: Span, scores: Scores) -> Question:
    owners = owners_in(Decisions(), decode_entities(scores, Constraints()))
    return Question(document.unlabelled(), passage, Decisions(), owners)


def _errors(passage: Span, right: Clusters, found: Clusters) -> Counter[str]:
    true, marked = ({s for c in side for s in c if s.within(passage)} for side in (right, found))
    wrong = mistaken(found, right) & true & marked
    return Counter(
        true=len(true),
        missed=len(true - marked),
        spurious=len(marked - true),
        wrong=len(wrong),
        found=len(true & marked),
    )


def _row(name: str, results: Sequence[tuple[Span, Clusters, Clusters]]) -> str:
    parts = (
        (part_in(passage, right), part_in(passage, found)) for passage, right, found in results
    )
    n = sum((_errors(*result) for result in results), Counter())
    rates = (n["missed"] / n["true"], n["spurious"] / n["true"], n["wrong"] / n["found"])
    cells = (f"{n['true']}", f"{evaluate(parts).conll_f1:.1f}", *(f"{rate:.3f}" for rate in rates))
    return f"| {name} | {' | '.join(cells)} |"


def main(action: str, folder: Path, out: Path) -> None:
    out.mkdir(parents=True, exist_ok=True)
    resolver, rows = load().resolver, []
    for name, brief, places, singletons in sets(folder):
        scored = {
            d.id: resolver.score(d.unlabelled()) for d in {d.id: d for d, _ in places}.values()
        }
        starter, replied, refused, errors, doubted = [], [], 0, set(), set()
        for number, (document, passage) in enumerate(places, 1):
            scores, file = scored[document.id], out / f"{name}-{number:02}"
            question, right = _question(document, passage, scores), document.clusters or ()
            messages = question.messages(brief)
            if action == "write":
                file.with_suffix(".json").write_text(json.dumps(messages, indent=1), "utf-8")
                turns = (f"===== {turn['role']} =====\n{turn['content']}\n" for turn in messages)
                file.with_suffix(".prompt.txt").write_text("\n".join(turns), "utf-8")
                continue
            if messages != json.loads(file.with_suffix(".json").read_text("utf-8")):
                sys.exit(f"The prompt has changed since {file.name} was written.")
            found = guessed = decode(scores)
            try:
                reply = file.with_suffix(".reply.txt").read_text("utf-8")
                save = read_reply(question, reply, "model", singletons)
                labels = constraints_of(merged({1: save}))
                found = decode(replace(scores, singletons=singletons), labels)
                errors |= {(number, s) for s in mistaken(found, right) if s.within(passage)}
                doubted |= {(number, span) for span in save.doubted}
            except (Unusable, FileNotFoundError) as fault:
                refused += 1
                print(f"{file.name}: {fault}", file=sys.stderr)
            starter.append((passage, right, guessed))
            replied.append((passage, right, found))
        if action == "score":
            rows += [_row(f"{name}, the starter", starter), _row(f"{name}, the replies", replied)]
            print(
                f"{name}: {refused} of {len(places)} replies are missing or refused. The models "
                f"differ on {len(doubted)} spans, which hold {len(errors & doubted)} of the "
                f"replies' {len(errors)} mistakes."
            )
    if rows:
        print("| Labels | True mentions | F1 | Missed | Spurious | Wrong entity, of those found |")
        print("|---|--:|--:|--:|--:|--:|", *rows, sep="\n")


if __name__ == "__main__":
    if len(sys.argv) != 4 or sys.argv[1] not in ("write", "score"):
        sys.exit(__doc__)
    main(sys.argv[1], Path(sys.argv[2]), Path(sys.argv[3]))
