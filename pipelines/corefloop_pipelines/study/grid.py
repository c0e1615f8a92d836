"""The runs that `params.yaml` asks for."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

from pydantic import Field, NonNegativeInt, PositiveFloat, PositiveInt

from corefloop.common.errors import CorefloopError
from corefloop.common.settings import Settings, merged
from corefloop_pipelines.settings.experiment import LIVE, NAME, Experiment, require_runnable
from corefloop_pipelines.settings.yaml_files import read_yaml
from corefloop_pipelines.workspace.folder import TEMPLATE

Name = Annotated[str, Field(pattern=f"^{NAME}$")]


class Subset(Settings):
    """So many documents of each split, drawn the same way for every seed.

    With `ids`, they are drawn from the documents whose id holds one of those strings.
    """

    train: PositiveInt | None = None
    dev: PositiveInt | None = None
    test: PositiveInt | None = None
    ids: tuple[str, ...] = ()


class Arm(Settings):
    """
    Attributes:
        like: The preset that it starts from. By default, the one of its own name.
        settings: Laid over the study's and the preset's.
        hours_of: Another arm. This one gets `share` of the time that it spent with the same seed.
        drawn: Whether the figures show it.
    """

    seeds: tuple[NonNegativeInt, ...] = (0,)
    like: Name | None = None
    settings: dict[str, Any] = Field(default_factory=dict)
    hours_of: Name | None = None
    share: PositiveFloat = 1
    subset: Subset | None = None
    drawn: bool = True


class Study(Settings):
    """
    Attributes:
        baselines: The arms that the others are compared with.
        beside_the_paper: Whether its table has the paper's figures too.
    """

    corpus: str
    settings: dict[str, Any] = Field(default_factory=dict)
    baselines: tuple[Name, ...] = ()
    beside_the_paper: bool = False
    arms: dict[Name, Arm]


@dataclass(frozen=True)
class Cell:
    """One run."""

    study: str
    corpus: str
    experiment: str
    seed: int
    arm: Arm
    settings: Experiment

    def __str__(self) -> str:
        return f"{self.study}/{self.experiment}-{self.seed}"


def read_studies(path: Path) -> dict[str, Study]:
    if not path.is_file():
        raise CorefloopError(f"There is no {path}. Run this in the folder that has it.")
    studies = {}
    for name, values in read_yaml(path).items():
        study = studies[name] = Study.parse(values, f"{path}, {name}")
        if not re.fullmatch(NAME, str(name)):
            raise CorefloopError(f"{path}: {name!r} cannot name a study. Use letters and digits.")
        for unknown in set(study.baselines) - study.arms.keys():
            raise CorefloopError(f"{path}, {name}: the baseline {unknown} is no arm. Add it.")
    return studies


def cells(name: str, study: Study, source: Path) -> Iterator[Cell]:
    """Seed by seed, so that a study cut short still compares like with like."""
    settings = {arm: _settings(study, arm, f"{source}, {name}.arms.{arm}") for arm in study.arms}
    for seed in sorted({seed for arm in study.arms.values() for seed in arm.seeds}):
        for experiment, arm in study.arms.items():
            if seed in arm.seeds:
                yield Cell(name, study.corpus, experiment, seed, arm, settings[experiment])


def _settings(study: Study, name: str, place: str) -> Experiment:
    arm, earlier = study.arms[name], list(study.arms)[: list(study.arms).index(name)]
    preset = TEMPLATE / "experiments" / f"{arm.like or name}.yaml"
    if name == LIVE or not preset.is_file():
        raise CorefloopError(
            f"{place}: there is no simulated preset {preset.stem!r}. Name one with `like`, and "
            "change it under `settings`."
        )
    if arm.hours_of and (
        arm.hours_of not in earlier or not set(arm.seeds) <= set(study.arms[arm.hours_of].seeds)
    ):
        raise CorefloopError(
            f"{place}: `hours_of` must name an arm above it that has its seeds. Correct it."
        )
    settings = Experiment.parse(
        merged(merged(study.settings, read_yaml(preset)), arm.settings), place
    )
    require_runnable(settings, place)
    return settings
