from collections.abc import Iterator, Sequence
from typing import Any

import torch
from torch import Tensor, nn

from solutions.ids_to_logits import generate, mask_padding, sample
from solutions.mistakes import also_right, mistake

Ids = Sequence[int]


def _logits(model: nn.Module, window: Ids) -> Tensor:
    with torch.no_grad():
        return model(torch.tensor([window], device=next(model.parameters()).device))


def _next(model: nn.Module, window: Ids, size: int, temperature: float, place: int = -1) -> int:
    return int(sample(mask_padding(_logits(model, window)[:, place], size), temperature))


@mistake(
    "Every id that you yield follows the prompt alone. Append each new id to what the model sees "
    "before the next step, and yield the newest."
)
def no_feedback(
    model: nn.Module, prompt: Ids, steps: int, size: int, context: int, temperature: float
) -> Iterator[int]:
    for _ in range(steps):
        yield _next(model, prompt[-context:], size, temperature)


@mistake(
    "The model sees only the newest id. This body keeps no cache between calls, so give it the "
    "whole window every time."
)
def only_the_last_id(
    model: nn.Module, prompt: Ids, steps: int, size: int, context: int, temperature: float
) -> Iterator[int]:
    return generate(model, prompt, steps, size, 1, temperature)


@mistake("The input outgrows the position table. Give the model only the last `context` ids.")
def outgrows_the_context(
    model: nn.Module, prompt: Ids, steps: int, size: int, context: int, temperature: float
) -> Iterator[int]:
    return generate(model, prompt, steps, size, 10**6, temperature)


@mistake("You keep the first `context` ids, so the model stops seeing new ones. Keep the last.")
def keeps_the_start(
    model: nn.Module, prompt: Ids, steps: int, size: int, context: int, temperature: float
) -> Iterator[int]:
    ids = list(prompt)
    for _ in range(steps):
        ids.append(_next(model, ids[:context], size, temperature))
        yield ids[-1]


@mistake("You drew a padding id, which no tokenizer can decode. Mask the logits before sampling.")
def samples_padding(
    model: nn.Module, prompt: Ids, steps: int, size: int, context: int, temperature: float
) -> Iterator[int]:
    return generate(model, prompt, steps, 10**6, context, temperature)


@mistake("You sample from position 0, which has seen one id. Only the last has seen them all.")
def first_position(
    model: nn.Module, prompt: Ids, steps: int, size: int, context: int, temperature: float
) -> Iterator[int]:
    ids = list(prompt)
    for _ in range(steps):
        ids.append(_next(model, ids[-context:], size, temperature, place=0))
        yield ids[-1]


@mistake(
    "You yield inside `with torch.no_grad():`. A generator pauses there, so gradients stay off in "
    "the caller too. Leave the block before you yield."
)
def yields_inside_no_grad(
    model: nn.Module, prompt: Ids, steps: int, size: int, context: int, temperature: float
) -> Iterator[int]:
    with torch.no_grad():
        yield from generate(model, prompt, steps, size, context, temperature)


@mistake(
    "Autograd records every step for a backward pass that never comes. "
    "Call the model inside `with torch.no_grad():`."
)
def keeps_gradients(
    model: nn.Module, prompt: Ids, steps: int, size: int, context: int, temperature: float
) -> Iterator[int]:
    ids = list(prompt)
    for _ in range(steps):
        logits = model(torch.tensor([ids[-context:]], device=next(model.parameters()).device))
        ids.append(int(sample(mask_padding(logits[:, -1], size), temperature)))
        yield ids[-1]


@mistake("You yield tensors. A decoder looks ids up in a dict, so convert each with `int(...)`.")
def yields_tensors(
    model: nn.Module, prompt: Ids, steps: int, size: int, context: int, temperature: float
) -> Iterator[Any]:
    for token_id in generate(model, prompt, steps, size, context, temperature):
        yield torch.tensor([token_id])


@mistake(
    "Your ids are on the CPU while the model is on the GPU. "
    "Make the tensor with `device=next(model.parameters()).device`."
)
def ids_on_the_cpu(
    model: nn.Module, prompt: Ids, steps: int, size: int, context: int, temperature: float
) -> Iterator[int]:
    ids = list(prompt)
    for _ in range(steps):
        with torch.no_grad():
            logits = model(torch.tensor([ids[-context:]]))[:, -1]
        ids.append(int(sample(mask_padding(logits, size), temperature)))
        yield ids[-1]


@mistake("You yield the prompt as well. The caller has it already: yield only the new ids.")
def repeats_the_prompt(
    model: nn.Module, prompt: Ids, steps: int, size: int, context: int, temperature: float
) -> Iterator[int]:
    yield from prompt
    yield from generate(model, prompt, steps, size, context, temperature)


@mistake(
    "You switch gradients on after each step, even for a caller who had them off. "
    "`with torch.no_grad():` puts back whatever it found."
)
def turns_gradients_on(
    model: nn.Module, prompt: Ids, steps: int, size: int, context: int, temperature: float
) -> Iterator[int]:
    for token_id in generate(model, prompt, steps, size, context, temperature):
        torch.set_grad_enabled(True)
        yield token_id


@mistake("Your draws are more cautious than asked. Pass `temperature` on to the sampler.")
def ignores_the_temperature(
    model: nn.Module, prompt: Ids, steps: int, size: int, context: int, temperature: float
) -> Iterator[int]:
    return generate(model, prompt, steps, size, context, min(temperature, 1.0))


@mistake(
    "You draw a padding id and then clamp it, which hands the padding's chances to the last real "
    "token. Mask the logits before the draw."
)
def clamps_the_draw(
    model: nn.Module, prompt: Ids, steps: int, size: int, context: int, temperature: float
) -> Iterator[int]:
    ids = list(prompt)
    for _ in range(steps):
        ids.append(min(_next(model, ids[-context:], 10**6, temperature), size - 1))
        yield ids[-1]


@mistake("The prompt may be a tuple, and a slice of a tuple is one too. Copy it with `list(...)`.")
def lists_only(
    model: nn.Module, prompt: Ids, steps: int, size: int, context: int, temperature: float
) -> Iterator[int]:
    ids: Any = prompt[:]
    for _ in range(steps):
        ids.append(_next(model, ids[-context:], size, temperature))
        yield ids[-1]


@also_right
@torch.inference_mode()
def on_a_growing_tensor(
    model: nn.Module, prompt: Ids, steps: int, size: int, context: int, temperature: float
) -> Iterator[int]:
    ids = torch.LongTensor(list(prompt)).to(next(model.parameters()).device)[None]
    for _ in range(steps):
        new = sample(model(ids[:, -context:])[:, -1, :size], temperature)
        ids = torch.cat([ids, new[:, None]], dim=1)
        yield int(new.item())
