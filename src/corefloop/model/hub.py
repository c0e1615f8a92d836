"""Whether an encoder can be had from the Hugging Face hub. This does not wait for torch."""

import os
from pathlib import Path

from corefloop.common.errors import CorefloopError
from corefloop.model.settings import EncoderSettings

# As in `span_ranker`, which may not have been imported yet: nothing phones home.
os.environ.update(HF_HUB_DISABLE_TELEMETRY="1", DISABLE_SAFETENSORS_CONVERSION="1")

_WEIGHTS = ("model.safetensors", "model.safetensors.index.json")


def is_downloaded(settings: EncoderSettings) -> bool:
    """Its weights are fetched last, so a download that broke off does not count."""
    from huggingface_hub import try_to_load_from_cache

    name, revision = settings.name, settings.revision
    return Path(name).is_dir() or any(
        isinstance(try_to_load_from_cache(name, file, revision=revision), str) for file in _WEIGHTS
    )


def require_encoder(settings: EncoderSettings) -> None:
    """Fail now if it is out of reach. A download would go on trying for minutes, in silence."""
    from huggingface_hub import constants, errors, get_hf_file_metadata, hf_hub_url

    name, revision = settings.name, settings.revision
    try:
        if not is_downloaded(settings):
            get_hf_file_metadata(hf_hub_url(name, "config.json", revision=revision), timeout=10)
    except errors.HFValidationError:
        raise CorefloopError(
            f"The encoder {name!r} is no folder and no Hugging Face id. Correct model.encoder.name."
        ) from None
    except Exception as error:  # Their types differ with the version of the hub's client.
        cause = str(error).partition("\n")[0] or type(error).__name__
        command = f"hf download {name}" + (f" --revision {revision}" if revision else "")
        raise CorefloopError(
            f"Cannot download the encoder {name!r} from {constants.ENDPOINT} ({cause}). Check "
            "model.encoder.name and the connection, or set HTTPS_PROXY or HF_ENDPOINT. With no "
            f"network, run `{command}` on another machine and copy its Hugging Face cache to "
            f"{constants.HF_HUB_CACHE}."
        ) from None


def pinned(settings: EncoderSettings) -> EncoderSettings:
    """With the commit that this machine has downloaded, so that a later one changes no model."""
    from huggingface_hub import try_to_load_from_cache

    if settings.revision or Path(settings.name).is_dir():
        return settings
    found = try_to_load_from_cache(settings.name, "config.json")
    commit = Path(found).parent.name if isinstance(found, str) else None
    return settings.model_copy(update={"revision": commit})
