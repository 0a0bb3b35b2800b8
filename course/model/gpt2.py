"""Real GPT-2: its published weights, loaded into the course's body. Downloads only on request."""

import json
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import torch
from torch import Tensor, nn

from course.errors import CourseError
from course.model.body import Body, Tied
from course.model.devices import steady_threads
from course.views import show_note

NAME = "openai-community/gpt2"
MEGABYTES = 548

_FILES = ("config.json", "model.safetensors")
_LAYERS = {
    "ln_1": "attention_norm",
    "attn.c_attn": "qkv",
    "attn.c_proj": "mix",
    "ln_2": "mlp_norm",
    "mlp.c_fc": "up",
    "mlp.c_proj": "down",
}
# Settings that change the arithmetic without changing a shape, with the values that the body has.
_FIXED = {
    "model_type": "gpt2",
    "activation_function": "gelu_new",
    "layer_norm_epsilon": 1e-5,
    "scale_attn_weights": True,
    "scale_attn_by_inverse_layer_idx": False,
    "tie_word_embeddings": True,
}


class Unreachable(CourseError):
    """The weights are not on this machine, and Hugging Face did not supply them."""


class GPT2(Tied):
    """A trained `table` (an nn.Embedding) and `body`. Called on ids (B, T), it gives logits."""


@contextmanager
def _quiet_hub() -> Iterator[None]:
    """Hide the hub's advice to log in, which these public files do not need, and its retries."""
    from huggingface_hub.utils import logging

    level = logging.get_verbosity()
    logging.set_verbosity_error()
    try:
        yield
    finally:
        logging.set_verbosity(level)


def _fetch(name: str, file: str) -> Path:
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    try:
        if isinstance(cached := try_to_load_from_cache(name, file), str):
            return Path(cached)
        with _quiet_hub():
            return Path(hf_hub_download(name, file))
    except Exception as error:  # the hub's errors come from several libraries, with no common base
        raise Unreachable(
            f"{name} is not a folder here, and its {file} could not be fetched from Hugging Face "
            f"({type(error).__name__}). You may be offline."
        ) from error


def _locate(source: str | Path) -> list[Path]:
    folder = Path(source).expanduser()
    if folder.is_dir():
        if missing := [file for file in _FILES if not (folder / file).is_file()]:
            raise CourseError(f"The folder {folder} has no {' and no '.join(missing)}.")
        return [folder / file for file in _FILES]
    is_name = isinstance(source, str) and re.fullmatch(r"\w[\w.-]*(/\w[\w.-]*)?", source)
    if folder.exists() or not is_name:
        raise CourseError(f"{source} is not a folder. Name one that holds {' and '.join(_FILES)}.")
    return [_fetch(str(source), file) for file in _FILES]


def rename_weights(published: dict[str, Tensor], layers: int) -> dict[str, Tensor]:
    """GPT-2's tensors under the course's names. Its matrices are stored transposed."""
    given = {name.removeprefix("transformer."): value for name, value in published.items()}
    if f"h.{layers}.ln_1.weight" in given:
        raise ValueError(f"its weights have more layers than the {layers} in its config")
    state = {"table.weight": given["wte.weight"], "body.positions": given["wpe.weight"]}
    for kind in ("weight", "bias"):
        state[f"body.norm.{kind}"] = given[f"ln_f.{kind}"]
        for layer in range(layers):
            for theirs, ours in _LAYERS.items():
                state[f"body.blocks.{layer}.{ours}.{kind}"] = given[
                    f"h.{layer}.{theirs}.{kind}"
                ].t()
    # A transposed view stays one when it moves, and MPS has given wrong products with those.
    return {name: value.float().contiguous() for name, value in state.items()}


def read_gpt2(source: str | Path = NAME) -> GPT2:
    """GPT-2 on the CPU, from a Hugging Face name or a folder with its config and safetensors."""
    from safetensors import SafetensorError
    from safetensors.torch import load_file

    config_file, weights_file = _locate(source)
    try:
        config = json.loads(config_file.read_text(encoding="utf-8-sig"))
        for key, value in _FIXED.items():
            if config.get(key, value) != value:
                raise ValueError(f"its {key} is {config[key]!r}, and GPT-2's is {value!r}")
        with torch.device("meta"):  # no point in drawing weights that are about to be replaced
            body = Body(*(config[key] for key in ("n_embd", "n_layer", "n_head", "n_positions")))
            table = nn.Embedding(config["vocab_size"], config["n_embd"])
        state = rename_weights(load_file(weights_file), config["n_layer"])
        nn.ModuleDict({"table": table, "body": body}).load_state_dict(state, assign=True)
    except KeyError as error:
        raise CourseError(f"{source} does not hold a GPT-2 model: it lacks {error}.") from error
    except (OSError, ValueError, TypeError, AttributeError, RuntimeError, SafetensorError) as error:
        raise CourseError(f"{source} cannot be read as a GPT-2 model: {error}") from error
    return GPT2(table, body).eval().requires_grad_(False)


def load_gpt2(
    download: bool = False, source: str | Path | None = None, device: torch.device | None = None
) -> GPT2 | None:
    """A lesson's switch: GPT-2 if it is asked for and can be had, else None and a line on why.

    `download=True` allows the download, which Hugging Face's cache then keeps. A `source` that is
    a folder needs no switch. TOKEN_SCHOOL_GPT2 turns it on from outside: 1, a name or a folder.
    """
    setting = os.environ.get("TOKEN_SCHOOL_GPT2", "").strip()
    if setting.lower() not in ("", "0", "false", "no", "off"):
        download = True
        source = source or (NAME if setting.lower() in ("1", "true", "yes", "on") else setting)
    source = source or NAME
    if not download and source != NAME and not Path(source).expanduser().is_dir():
        raise CourseError(f"{source} is not a folder. If it is a name, turn the download on.")
    if not download and source == NAME:
        show_note(f"Real GPT-2 is switched off. It is a {MEGABYTES} MB download, and optional.")
        return None
    steady_threads()
    try:
        model = read_gpt2(source)
    except Unreachable as error:
        show_note(f"{error} The lesson is complete without it.")
        return None
    show_note(f"Loaded {source}: {sum(p.numel() for p in model.parameters()):,} parameters.")
    return model.to(device)
