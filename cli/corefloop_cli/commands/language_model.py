"""`corefloop annotate`: a language model labels passages."""

from typing import Annotated

import typer

from corefloop_cli.commands.options import WorkspaceOption, open_pool
from corefloop_pipelines.settings.model_job import PARALLEL, PASSAGES, REPLY_TOKENS, ModelJob


def annotate(
    context: typer.Context,
    url: Annotated[str, typer.Option(help="An OpenAI-compatible address, which ends in /v1.")],
    model: Annotated[str, typer.Option(help="Its name for the model. The work goes under this.")],
    passages: Annotated[int, typer.Option(min=1, help="The most to ask about.")] = PASSAGES,
    tokens: Annotated[int | None, typer.Option(min=1, help="A budget for this run.")] = None,
    parallel: Annotated[int, typer.Option(min=1, max=64, help="Requests at once.")] = PARALLEL,
    reply_tokens: Annotated[
        int, typer.Option(min=1, help="The longest reply, with any thinking.")
    ] = REPLY_TOKENS,
    workspace: WorkspaceOption = None,
) -> None:
    """Have a language model label the passages that the model in use is least sure of.

    Text goes to that address alone. If it needs a key, set OPENAI_API_KEY.
    """
    from corefloop_pipelines.integrations.openai.address import own_key
    from corefloop_pipelines.live.model_annotator import ModelAnnotator, model_in_use

    limits = {"passages": passages, "tokens": tokens, "parallel": parallel}
    settings = {"url": url, "model": model.strip(), "reply_tokens": reply_tokens, **limits}
    pool = open_pool(context, workspace)
    annotator = ModelAnnotator(pool, ModelJob.parse(settings, "The command"))
    print(annotator.run(model_in_use(pool.workspace), own_key()))
