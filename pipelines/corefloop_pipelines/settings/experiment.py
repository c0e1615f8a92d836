"""What `corefloop.yaml` and an experiment's file may say."""

from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import (
    BeforeValidator,
    Field,
    NonNegativeInt,
    PositiveFloat,
    PositiveInt,
    field_validator,
)

from corefloop.annotation.answers import QueryKindName
from corefloop.annotation.cost import Times
from corefloop.annotation.language_model.simulation import SimulatedModel
from corefloop.annotation.protocol import Protocol
from corefloop.annotation.recipes import RECIPES
from corefloop.common.errors import CorefloopError
from corefloop.common.settings import Settings, added_later, merged
from corefloop.model.settings import ModelSettings, Stopping
from corefloop.model.starter import STARTERS
from corefloop.selection.passages import PassageSettings
from corefloop.selection.selectors import COMMITTEE, selector_names
from corefloop_pipelines.settings.service import ServiceSettings
from corefloop_pipelines.settings.yaml_files import PAPER, RECOMMENDED

FULL = "full"
LIVE = "live"
NAME = "[A-Za-z0-9][A-Za-z0-9_-]*"

# For a model that begins trained and learns from few answers. A model's own defaults lack these,
# since a saved model leaves them out while they are off.
_MODEL: dict[str, Any] = {"rules": True, "optimiser": {"part_tokens": 500, "restart_average": True}}
_ACCURATE_STARTER = {"preset": "accurate", "optimiser": {"fine_tune": "never"}}
# Changes to the defaults below. What a stored run or an older workspace leaves out is the paper's,
# so whoever changes a default puts its old value there.
_DEFAULTS: dict[str, dict[str, Any]] = {
    RECOMMENDED: {"model": _MODEL},
    PAPER: {
        "query": "pair",
        "passage": {"tokens": 1500, "context": None, "order": "corrections", "visit": 1},
        "protocol": {"forward": False, "label_all": False, "edit": False},
        "recipe": "corrected",
        "self_training": {"epochs": 0},
        "starter": False,
        "model": {},  # Or a file that says nothing of the model would get the recommended one.
    },
}


class Schedule(Settings):
    """Shares are of the training documents. The last session takes whatever is left.

    A count of documents replaces its share, and `hours` replaces `queries_per_document`. Those
    hours are by the paper's estimate, and `page_hours` are of reading and actions on the page.
    """

    seed_share: float = Field(default=0.25, gt=0, le=1)
    session_share: float = Field(default=0.1, gt=0, le=1)
    sessions: PositiveInt = 8
    queries_per_document: NonNegativeInt = 20
    seed_documents: NonNegativeInt | None = None
    session_documents: PositiveInt | None = None
    hours: PositiveFloat | None = None
    page_hours: PositiveFloat | None = added_later(None)

    @property
    def budget(self) -> float | None:
        return self.page_hours or self.hours


class SelfTraining(Settings):
    """A new model first trains for `epochs` on the last one's labels of up to `tokens` of the pool.

    It then trains on the answers alone, so that it does not end on its parent's mistakes.
    """

    epochs: NonNegativeInt = 6
    tokens: PositiveInt = 200_000


class Experiment(Settings):
    """The defaults are the recipe that we recommend."""

    query: QueryKindName = "passage"
    passage: PassageSettings = PassageSettings()
    protocol: Protocol = Protocol()
    selector: str = "entropy"
    recipe: str = "weighted"
    self_training: SelfTraining = SelfTraining()
    schedule: Schedule = Schedule()
    language_model: SimulatedModel = added_later(SimulatedModel())
    # `true` is `fast`. It is left out when off, so that stored hashes hold.
    starter: bool | str = Field(default=True, exclude_if=lambda on: not on)
    model: ModelSettings = ModelSettings(**_MODEL)
    stopping: Stopping = Stopping()
    times: Times = Times()

    @classmethod
    def parse(cls, values: Any, source: object) -> Self:
        """`values` may name the `defaults` that lie under them."""
        values = dict(values)
        if (name := values.pop("defaults", RECOMMENDED)) not in (RECOMMENDED, PAPER):
            raise CorefloopError(
                f"{source}: the setting 'defaults' cannot be {name!r}. "
                f"Choose {RECOMMENDED} or {PAPER}."
            )
        values = merged(_DEFAULTS[name], values)
        parsed = super().parse(values, source)
        if parsed.starter == "accurate" and _leaves_the_model_open(parsed.model):
            return super().parse(merged(values, {"model": _ACCURATE_STARTER}), source)
        return parsed

    @property
    def starter_folder(self) -> Path | None:
        name = "fast" if self.starter is True else self.starter
        return STARTERS.get(name, Path(name)) if name else None

    @field_validator("starter", mode="before")
    @classmethod
    def _is_a_starter(cls, name: object) -> object:
        if isinstance(name, str) and name not in STARTERS and "/" not in name:
            raise ValueError(
                f"choose from {', '.join(STARTERS)} and false, or give a path with a /"
            )
        return name

    @field_validator("recipe")
    @classmethod
    def _is_a_recipe(cls, name: str) -> str:
        if name not in RECIPES:
            raise ValueError(f"choose from {', '.join(RECIPES)}")
        return name

    @property
    def has_committee(self) -> bool:
        return self.selector == COMMITTEE


def _leaves_the_model_open(model: ModelSettings) -> bool:
    """Whether it is an English `fast` or `accurate` as the preset has it."""
    return model.preset in STARTERS and model.can_continue(ModelSettings(preset=model.preset))


class WorkspaceSettings(Experiment):
    service: ServiceSettings = ServiceSettings()


def _as_stored(values: object) -> object:
    return merged(_DEFAULTS[PAPER], values) if isinstance(values, dict) else values


StoredExperiment = Annotated[Experiment, BeforeValidator(_as_stored)]


def require_runnable(experiment: Experiment, source: object) -> None:
    """Checked apart from parsing: a past run's record must open without its selector installed."""
    if experiment.selector not in (names := selector_names()):
        raise CorefloopError(
            f"{source}: the setting 'selector' cannot be {experiment.selector!r}. Choose from "
            f"{', '.join(names)}, or install the package that offers it."
        )
    if experiment.schedule.seed_documents == 0 and not experiment.starter:
        raise CorefloopError(
            f"{source}: with 'schedule.seed_documents: 0', a new model has nothing to learn from. "
            "Set 'starter: true', or give it a seed."
        )
    if experiment.schedule.hours and experiment.schedule.page_hours:
        raise CorefloopError(
            f"{source}: 'schedule.hours' and 'schedule.page_hours' are both set. Keep one."
        )
    if experiment.has_committee and experiment.model.preset == "allennlp":
        raise CorefloopError(
            f"{source}: the allennlp model cannot sit on a committee. Change 'selector' or "
            "'model.preset'."
        )
