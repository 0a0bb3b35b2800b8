"""Letting a model write a little, without any effect on its training or on other cells."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

import torch
from torch import nn

from course.errors import CourseError
from course.model.experiments import experiment_seed, seeded
from course.types import Tokens

Sample = Callable[[nn.Module], str]

SAMPLE_TOKENS = 30
_TEMPERATURE = 0.7  # at 1, misspelt words hide what a small model has learned


def device_of(model: nn.Module) -> torch.device:
    """Where a model's parameters are."""
    return next(model.parameters(), torch.empty(0)).device


@contextmanager
def undisturbed(model: nn.Module, seed: int | None = None) -> Iterator[None]:
    """Run a model with a seed and no gradients. Its mode and the random numbers are put back."""
    device = device_of(model)
    is_gpu = device.type in ("cuda", "mps") and getattr(torch, device.type).is_available()
    modes = [(module, module.training) for module in model.modules()]
    try:
        model.eval()
        with (
            torch.random.fork_rng([device], enabled=is_gpu, device_type=device.type),
            seeded(seed),
            torch.no_grad(),
        ):
            yield
    finally:
        for module, training in modes:
            module.training = training


def sampler(tokens: Tokens, prompt_ids: Sequence[int], context: int) -> Sample:
    """A `sample` for `train_model`: it returns the prompt and 30 more tokens, as text.

    Every call uses the same random numbers, so two samples differ only because the model does.
    """
    prompt = [int(index) for index in prompt_ids]
    if not prompt:
        raise CourseError("A sample needs a prompt of at least one id, and this one is empty.")
    if unknown := [index for index in prompt if index not in tokens]:
        raise CourseError(f"The prompt holds the id {unknown[0]}, which is not in `tokens`.")
    if context < 1:
        raise CourseError(f"The context must be at least 1 token, not {context}.")

    @torch.no_grad()
    def sample(model: nn.Module) -> str:
        generator = torch.Generator().manual_seed(experiment_seed())
        ids, device = list(prompt), device_of(model)
        for _ in range(SAMPLE_TOKENS):
            logits = model(torch.tensor([ids[-context:]], device=device))[0, -1, : len(tokens)]
            probabilities = (logits.float().cpu() / _TEMPERATURE).softmax(dim=-1)
            if probabilities.isnan().any():
                raise CourseError("The model's logits are not numbers.")
            # With a fixed seed, `multinomial` would favour the same odd tokens in every sample.
            sums = probabilities.cumsum(dim=-1)
            ids.append(int((sums < sums[-1] * torch.rand((), generator=generator)).sum()))
        return b"".join(tokens.get(index, b"\xff") for index in ids).decode(errors="replace")

    return sample
