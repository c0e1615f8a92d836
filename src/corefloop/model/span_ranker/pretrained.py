"""Loading a pretrained transformer: from a folder, from the local cache, or from its hub."""

import logging
from json import JSONDecodeError
from pathlib import Path
from typing import Any

import torch
from safetensors import SafetensorError

from corefloop.common.errors import CorefloopError
from corefloop.model.hub import downloaded_folder, pinned, require_encoder
from corefloop.model.settings import EncoderSettings

logger = logging.getLogger(__name__)


def load_pretrained(settings: EncoderSettings, source: Path | None) -> tuple[Any, Any]:
    """The tokenizer, and the transformer without the layers above the last one used."""
    import transformers

    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    if source:
        settings = settings.model_copy(update={"name": str(source), "revision": None})
    require_encoder(settings)
    name, folder = settings.name, downloaded_folder(settings)
    if not folder:
        logger.info("Downloading the encoder %s. This happens once.", name)
    # By its folder, since transformers may ask the hub about a name even if told not to.
    path, revision = (folder, None) if folder else (name, settings.revision)
    try:
        config = transformers.AutoConfig.from_pretrained(path, revision=revision)
        text_encoder = _text_encoder(name, config)
        depth = max(*settings.layers, 1)
        if depth > config.num_hidden_layers:
            raise CorefloopError(
                f"The encoder {name!r} has {config.num_hidden_layers} layers, and "
                f"model.encoder.layers asks for layer {depth}. Choose lower ones."
            )
        config.num_hidden_layers = depth
        config.attention_probs_dropout_prob = 0.0  # With any, a CPU has no fused attention.
        if getattr(config, "layer_types", None):
            config.layer_types = config.layer_types[:depth]
        tokenizer = transformers.AutoTokenizer.from_pretrained(path, revision=revision)
        # In place of what a folder or a cache lacks, transformers makes blanks.
        if len(tokenizer) < config.vocab_size / 2:
            raise OSError("its tokenizer's files are missing.")
        transformer, loaded = text_encoder.from_pretrained(
            path,
            revision=revision,
            config=config,
            use_safetensors=True,
            use_kernels=False,  # Or on a GPU it downloads code to run, and fails without a network.
            dtype=torch.float32,
            output_loading_info=True,
        )
        if missing := [key for key in loaded["missing_keys"] if "pooler" not in key]:
            raise OSError(f"its weights lack {min(missing)}.")
    except (SafetensorError, JSONDecodeError) as error:
        commit = pinned(settings).revision or "main"
        again = f"Fetch it again with `hf download {name} --revision {commit} --force-download`."
        raise CorefloopError(
            f"A file of the encoder in {downloaded_folder(settings)} is damaged or cut short "
            f"({error}). {'Restore it.' if Path(name).is_dir() else again}"
        ) from None
    except (OSError, ValueError) as error:
        raise CorefloopError(
            f"Cannot load the encoder {name!r}: {str(error).splitlines()[0]}\nSet "
            "model.encoder.name to a Hugging Face id or a folder with safetensors weights. If a "
            "download broke off, finish it with `hf download`."
        ) from None
    transformer.name_or_path = name  # An adapter's files repeat it.
    return tokenizer, transformer


def _text_encoder(name: str, config: Any) -> Any:
    """The class that loads it. Of T5 and its kin, that is the encoder without the decoder."""
    import transformers

    is_text = hasattr(config, "vocab_size") and hasattr(config, "num_hidden_layers")
    has_decoder = getattr(config, "is_encoder_decoder", False)
    # A T5 encoder that was saved alone no longer says that it had a decoder.
    if is_text and not (has_decoder or hasattr(config, "num_decoder_layers")):
        return transformers.AutoModel
    if is_text and type(config) in transformers.MODEL_FOR_TEXT_ENCODING_MAPPING:
        return transformers.AutoModelForTextEncoding
    raise CorefloopError(
        f"The model {name!r} ({config.model_type}) cannot serve as an encoder: it does not read "
        "text alone, or cannot be loaded without its decoder. Set model.encoder.name to one like "
        "BERT, RoBERTa, XLM-R or T5."
    )
