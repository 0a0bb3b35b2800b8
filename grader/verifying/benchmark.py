"""Lesson 6's measurements on a device, for `verify` and for `python -m benchmarks.gpu`."""

import copy
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from course import model as lab
from course.racing import Row
from grader import reference

VOCAB, WIDTH = 50_257, 768  # GPT-2's
TRAINING = "The training step"
_PLAIN_LOSS_BYTES = 7e9  # what the plain loss needs of a card, with room to spare

TiedModel, chunked_loss = map(reference.answer, ("TiedModel", "chunked_loss"))
look_up, pad_vocab_size = map(reference.answer, ("look_up", "pad_vocab_size"))


@dataclass(frozen=True)
class Scale:
    tokens: int  # in a timed call of the head
    body: tuple[int, int, int, int]  # d_model, layers, heads and context of a training step
    batch: int
    repeats: int


GPU_SCALE = Scale(tokens=2_048, body=(768, 12, 12, 256), batch=4, repeats=20)
CPU_SCALE = Scale(tokens=32, body=(128, 2, 4, 64), batch=8, repeats=5)


def _ms(work: Callable[[], object], device: torch.device, scale: Scale) -> float:
    return 1_000 * lab.time_call(work, device, scale.repeats, warmups=2)


def agreement(device: torch.device) -> Iterator[Row]:
    """How far the device's logits are from the CPU's, in float32 and in 16 bits."""
    parts = lab.LanguageModel(2_048, 128, seed=0)
    model = TiedModel(parts.table, parts.body).requires_grad_(False)
    ids = torch.arange(256).view(4, 64)
    expected = model(ids)
    moved = copy.deepcopy(model).to(device)
    for dtype, budget in (torch.float32, 1e-3), (lab.half_dtype(device), 5e-2):
        logits = moved.to(dtype)(ids.to(device)).float().cpu()
        error = (logits - expected).abs().max().item()
        yield Row(f"Logits in {dtype}, from the CPU's", "budget", error, budget, "logits", 1)


def head(device: torch.device, scale: Scale) -> Iterator[Row]:
    padded = pad_vocab_size(VOCAB, 64)
    table = torch.randn(padded, WIDTH, device=device)
    hidden = torch.randn(scale.tokens, WIDTH, device=device)
    ids = torch.randint(padded, (scale.tokens,), device=device)
    one_hot = F.one_hot(ids, padded).float()
    fetch = _ms(lambda: look_up(table, ids), device, scale)
    yield Row(
        "Lookup", "one-hot product", fetch, _ms(lambda: one_hot @ table, device, scale), "ms", 1
    )

    half = lab.half_dtype(device)
    times = {
        (dtype, rows): _ms(
            partial(F.linear, hidden.to(dtype), table[:rows].to(dtype)), device, scale
        )
        for dtype in (torch.float32, half)
        for rows in (VOCAB, padded)
    }
    for dtype in torch.float32, half:
        ours, theirs = times[dtype, padded], times[dtype, VOCAB]
        yield Row(f"Padded head in {dtype}", "unpadded", ours, theirs, "ms", None)
    ours, theirs = times[half, padded], times[torch.float32, padded]
    yield Row(f"Padded head in {half}", "float32", ours, theirs, "ms", None)


def _holds_plain_loss(device: torch.device) -> bool:
    if device.type != "cuda":
        return False
    torch.cuda.empty_cache()
    return torch.cuda.mem_get_info(device)[0] >= _PLAIN_LOSS_BYTES


def loss_peaks(device: torch.device) -> tuple[int, int]:
    """Peak bytes of the chunked and the plain loss, backward pass included, at GPT-2's size.

    CUDA's allocator reports its own peak. Elsewhere, and on a card that is too small, the tensors
    are counted on `meta`, which gives the same count as real ones without needing the 5 GB.
    """
    place = device if _holds_plain_loss(device) else torch.device("meta")
    hidden = torch.randn(8 * 1_024, WIDTH, device=place, requires_grad=True)
    weight = torch.randn(VOCAB, WIDTH, device=place, requires_grad=True)
    targets = torch.randint(VOCAB, (len(hidden),), device=place)

    def peak(loss: Callable[[], Tensor]) -> int:
        hidden.grad = weight.grad = None
        if place.type != "cuda":
            return lab.peak_memory(lambda: loss().backward())
        torch.cuda.reset_peak_memory_stats(place)
        before = torch.cuda.memory_allocated(place)
        loss().backward()
        return torch.cuda.max_memory_allocated(place) - before

    chunked = peak(lambda: chunked_loss(hidden, weight, targets, 256))
    return chunked, peak(lambda: F.cross_entropy(hidden @ weight.T, targets))


def memory(device: torch.device) -> Iterator[Row]:
    how = "" if _holds_plain_loss(device) else ", counted on meta"
    chunked, plain = (peak / 1e6 for peak in loss_peaks(device))
    yield Row(f"Chunked loss at GPT-2's size{how}", "plain loss", chunked, plain, "MB", 0.25)


def training_step(device: torch.device, scale: Scale) -> Iterator[Row]:
    """Forward, loss, backward and AdamW, against `transformers` with its dropout and cache off."""
    from transformers import GPT2Config, GPT2LMHeadModel

    d_model, layers, heads, context = scale.body
    shape = {"n_embd": d_model, "n_layer": layers, "n_head": heads, "n_positions": context}
    off = {"resid_pdrop": 0, "embd_pdrop": 0, "attn_pdrop": 0, "use_cache": False}
    settings = {**shape, **off, "vocab_size": 2_048, "bos_token_id": 0, "eos_token_id": 0}
    ids = torch.randint(2_048, (scale.batch, context), device=device)

    def step_of(model: nn.Module) -> Callable[[], None]:
        optimizer = torch.optim.AdamW(model.to(device).parameters(), fused=device.type != "mps")

        def step() -> None:
            with lab.mixed_precision(device):
                output = model(ids)
            logits = getattr(output, "logits", output)
            F.cross_entropy(logits.flatten(0, 1).float(), ids.flatten()).backward()
            optimizer.step()
            optimizer.zero_grad()

        return step

    peer = GPT2LMHeadModel(GPT2Config.from_dict(settings))
    steps = step_of(lab.LanguageModel(2_048, *scale.body)), step_of(peer)
    rounds = [[_ms(step, device, scale) for step in steps] for _ in range(3)]
    ours, theirs = map(min, zip(*rounds))
    yield Row("Training step", "transformers' GPT-2", ours, theirs, "ms", 1)


def groups(
    device: torch.device, scale: Scale | None = None
) -> dict[str, Callable[[], Iterator[Row]]]:
    """What measures each group of rows. The one named `TRAINING` needs `transformers`."""
    scale = scale or (CPU_SCALE if device.type == "cpu" else GPU_SCALE)
    return {
        "Agreement with the CPU": partial(agreement, device),
        "The lookup and the head": partial(head, device, scale),
        "The memory of the loss": partial(memory, device),
        TRAINING: partial(training_step, device, scale),
    }
