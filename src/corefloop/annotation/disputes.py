"""Where annotators differ: contradictions, and agreement on shared questions."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from corefloop.annotation.answers import AnyAnswer, Verdict, pair_answers
from corefloop.annotation.constraints import Constraints


def set_aside(answers: Mapping[int, AnyAnswer]) -> list[int]:
    """Of one document's answers, by id: contradictions that no later review has made moot."""
    refused = _refused(answers)
    replaced = {n: r for n, a in answers.items() if (r := a.query.replaced) and n not in refused}

    def is_moot(number: int, answer: AnyAnswer) -> bool:
        place = answer.query.spans[0]
        return any(later > number and place.within(passage) for later, passage in replaced.items())

    return [number for number in refused if not is_moot(number, answers[number])]


def _refused(answers: Mapping[int, AnyAnswer]) -> list[int]:
    constraints = Constraints()
    return [number for number, answer in answers.items() if not constraints.add(answer)]


def opposing(answers: Mapping[int, AnyAnswer], later: int) -> list[int]:
    """Earlier answers that rule `later` out, with none to spare. Empty if it holds."""
    ignored = _refused(answers)
    if later not in ignored:
        return []
    candidates = [number for number in answers if number < later and number not in ignored]
    needed: list[int] = []

    def suffice(count: int) -> bool:
        return not Constraints(answers[n] for n in candidates[:count] + needed).add(answers[later])

    # The shortest run of candidates that suffices ends in one that is needed.
    while count := bisect_left(range(len(candidates)), True, key=suffice):
        needed.insert(0, candidates[count - 1])
        del candidates[count - 1 :]
    return needed


def overruled_by(answers: Mapping[int, AnyAnswer], winner: int) -> list[int]:
    """The earlier answers to retract so that `winner` holds: the latest of each opposing set."""
    remaining, losers = dict(answers), []
    while opposed := opposing(remaining, winner):
        losers.append(opposed[-1])
        del remaining[opposed[-1]]
    return losers


@dataclass(frozen=True)
class Agreement:
    """On verdicts. `pi` is Scott's: agreement beyond chance, None where chance explains it all."""

    questions: int
    observed: float | None
    pi: float | None


def agreement(answers: Iterable[AnyAnswer]) -> Agreement:
    """Between the first two annotators of each question that two have answered."""
    verdicts: dict[object, dict[str, Verdict]] = defaultdict(dict)
    for answer in pair_answers(answers):
        if answer.verdict is not Verdict.SKIP:
            question = (answer.document_id, answer.proform, answer.candidate)
            verdicts[question].setdefault(answer.annotator, answer.verdict)
    return verdict_agreement([list(v.values())[:2] for v in verdicts.values() if len(v) > 1])


def verdict_agreement(pairs: Sequence[Sequence[Verdict]]) -> Agreement:
    if not pairs:
        return Agreement(0, None, None)
    observed = sum(one == other for one, other in pairs) / len(pairs)
    counts = Counter(verdict for pair in pairs for verdict in pair)
    chance = sum((count / counts.total()) ** 2 for count in counts.values())
    return Agreement(
        len(pairs), observed, (observed - chance) / (1 - chance) if chance < 1 else None
    )
