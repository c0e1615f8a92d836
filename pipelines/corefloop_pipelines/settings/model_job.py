"""What a language model is asked to do. It holds no key, so it may be shown and stored."""

from pydantic import Field, PositiveInt

from corefloop.common.settings import Settings

PASSAGES, PARALLEL, REPLY_TOKENS = 100, 4, 16_000


class ModelJob(Settings):
    url: str = Field(max_length=500, description="Of an OpenAI-compatible endpoint, up to /v1.")
    model: str = Field(pattern=r"^[!-~]([ -~]*[!-~])?$", max_length=100)
    passages: PositiveInt = PASSAGES
    tokens: PositiveInt | None = Field(default=None, description="The most to spend.")
    parallel: int = Field(default=PARALLEL, ge=1, le=64)
    reply_tokens: PositiveInt = REPLY_TOKENS
