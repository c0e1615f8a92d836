"""Prediction as a BentoML API, which `bentoml.SyncHTTPClient` finds and calls as `predict`.

Over HTTP, `Admission` hands its requests to `/predict`, so that both refuse in the same words.
The method itself runs when another BentoML service depends on this one in the same process.
"""

from typing import Any

import bentoml

from corefloop_pipelines.live.stateless import StatelessModel
from corefloop_services.routes.stateless import predictions
from corefloop_services.schemas import requests


class PredictionApi:
    """A service says in `current_model` which model predicts."""

    def current_model(self) -> StatelessModel:
        raise NotImplementedError

    # Not batchable: from a page of text up, a batch is no faster. See benchmarks/batching.py.
    @bentoml.api(route="/api/predict")
    def predict(
        self,
        text: str | None = None,
        documents: list[dict[str, Any]] | None = None,
        resolved_text: bool = False,
        every_mention: bool = False,
        terms: bool = False,
        min_confidence: float | None = None,
    ) -> dict[str, Any]:
        """As /predict: either the `text` of one document, or `documents`."""
        request = requests.PredictIn.model_validate(
            {
                "text": text,
                "documents": documents,
                "resolved_text": resolved_text,
                "every_mention": every_mention,
                "terms": terms,
                "min_confidence": min_confidence,
            }
        )
        return predictions(request, self.current_model()).model_dump(exclude_none=True)
