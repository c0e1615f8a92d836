"""A version as `mlflow.pyfunc.load_model` sees it. MLflow stores this file, not a pickle."""

from pathlib import Path
from typing import Any

from mlflow.models import set_model
from mlflow.pyfunc import PythonModel
from pydantic import BaseModel

from corefloop.annotation.decoding import decode
from corefloop.annotation.house_rules.rule import read_rules
from corefloop.corpus.tokenising import tokenise
from corefloop.model.resolver import load_resolver


class Mention(BaseModel):
    """Only for the signature, which MLflow takes from the type hints. Callers get dictionaries."""

    start: int
    end: int
    text: str


class CoreferenceModel(PythonModel):
    """Texts in; out, for each text, its clusters of `{"start", "end", "text"}`."""

    def load_context(self, context: Any) -> None:
        folder = Path(context.artifacts["resolver"])
        self.resolver, self.rules = load_resolver(folder, quantised=True), read_rules(folder)

    def predict(
        self, context: Any, model_input: list[str], params: Any = None
    ) -> list[list[list[Mention]]]:
        return [self._resolve(text) for text in model_input]

    def _resolve(self, text: str) -> list[list[Any]]:
        document = tokenise("text", text, language=self.resolver.settings.language)
        return [
            [
                {"start": a, "end": b, "text": text[a:b]}
                for a, b in map(document.characters, cluster)
            ]
            for cluster in decode(self.resolver.score(document).under(self.rules, document))
        ]


set_model(CoreferenceModel())
