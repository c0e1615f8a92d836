"""Whether an encoder can be had from the Hugging Face hub. This does not wait for torch."""

import os
from itertools import product
from pathlib import Path

from corefloop.common.errors import CorefloopError
from corefloop.model.settings import EncoderSettings

# As in `span_ranker`, which may not have been imported yet: nothing phones home.
os.environ.update(HF_HUB_DISABLE_TELEMETRY="1", DISABLE_SAFETENSORS_CONVERSION="1")

_WEIGHTS = ("model.safetensors", "model.safetensors.index.json")


def downloaded_folder(settings: EncoderSettings) -> Path | None:
    """Its weights are fetched last, so a download that broke off does not count.

    Where the settings name no revision, a commit that another model asked for will do.
    """
    from huggingface_hub import constants, try_to_load_from_cache

    name = settings.name
    if Path(name).is_dir():
        return Path(name)
    revisions = [settings.revision]
    if not settings.revision:
        cached = Path(constants.HF_HUB_CACHE, "--".join(["models", *name.split("/")]))
        of_branches = {ref.read_text() for ref in cached.glob("refs/**/*") if ref.is_file()}
        revisions += sorted({path.name for path in cached.glob("snapshots/*")} - of_branches)
    for revision, file in product(revisions, _WEIGHTS):
        if isinstance(found := try_to_load_from_cache(name, file, revision=revision), str):
            return Path(found).parent
    return None


def require_encoder(settings: EncoderSettings) -> None:
    """Fail now if it is out of reach. A download would go on trying for minutes, in silence."""
    from huggingface_hub import constants, errors, get_hf_file_metadata, hf_hub_url

    name, revision = settings.name, settings.revision
    try:
        if not downloaded_folder(settings):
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
    if settings.revision or Path(settings.name).is_dir():
        return settings
    folder = downloaded_folder(settings)
    return settings.model_copy(update={"revision": folder and folder.name})
