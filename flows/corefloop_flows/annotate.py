"""A language model labels passages."""

from prefect import flow, get_run_logger
from prefect.runtime import flow_run

from corefloop_flows.orphans import marked_alive
from corefloop_pipelines.integrations.openai.address import servers_key
from corefloop_pipelines.integrations.prefect.client import ANNOTATING_FLOW
from corefloop_pipelines.live.model_annotator import ModelAnnotator, model_in_use
from corefloop_pipelines.queries.pool_documents import PoolDocuments
from corefloop_pipelines.settings.model_job import PARALLEL, PASSAGES, REPLY_TOKENS, ModelJob
from corefloop_pipelines.workspace.folder import Workspace


@flow(name=ANNOTATING_FLOW, flow_run_name="{model}")
def annotate(
    workspace: str,
    url: str,
    model: str,
    passages: int = PASSAGES,
    tokens: int | None = None,
    parallel: int = PARALLEL,
    reply_tokens: int = REPLY_TOKENS,
) -> str:
    """As `corefloop annotate`. Prefect stores parameters, so a key is never one of them.

    Args:
        workspace: The workspace's absolute path.
        url: An OpenAI-compatible address. The runner's OPENAI_API_KEY goes to it only if the
            runner's COREFLOOP_KEY_URLS lists it.
        model: Its name for the model.
        passages: The most to ask about.
        tokens: A budget for this run.
        parallel: Requests at once.
        reply_tokens: The longest reply, with any thinking.
    """
    opened = Workspace.open(workspace)
    job = ModelJob(
        url=url,
        model=model,
        passages=passages,
        tokens=tokens,
        parallel=parallel,
        reply_tokens=reply_tokens,
    )
    annotator = ModelAnnotator(PoolDocuments.of(opened), job)
    with marked_alive(opened, str(flow_run.id)):
        said = str(annotator.run(model_in_use(opened), servers_key(annotator.job.url)))
    get_run_logger().info("%s", said)
    return said
