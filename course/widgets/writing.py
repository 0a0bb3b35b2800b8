"""The prompt box's work: the learner's model and functions, each called under a guard.

This is the only module of the widgets that imports torch, and it is imported on first use.
"""

import numbers
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import torch
from torch import Tensor, nn

from course.model.experiments import experiment_seed
from course.model.sampling import device_of, undisturbed
from course.types import Tokens
from course.widgets import calling
from course.widgets.calling import Unusable, as_list, blaming, brief, require

_SLOWEST = 2e9  # multiplications a second, on a machine that is slow but must not be stopped


class _NotYet(BaseException):
    """Ends a decoder's run without telling it that the ids have ended."""


def weights_mark(model: Any) -> str:
    """Text that changes when a model is trained in place. It reads few of the weights."""
    weights = model.parameters() if isinstance(model, nn.Module) else []
    return str([each.detach().flatten()[:: each.numel() // 500 + 1].tolist() for each in weights])


def find_table(model: nn.Module, rows: int) -> Tensor | None:
    """The matrix with a row for each token. A table of positions may be as long, but is inside."""
    tables = {id(part.weight) for part in model.modules() if isinstance(part, nn.Embedding)}
    found = [
        ((id(weight) not in tables, name.count("."), "pos" in name.lower()), weight)
        for name, weight in model.named_parameters()
        if weight.ndim == 2 and len(weight) >= rows
    ]
    return min(found, key=lambda each: each[0])[1].detach() if found else None


class _OnCpu(nn.Module):
    """What `generate` gets as its model. With logits on the CPU, every device draws alike."""

    def __init__(self, logits_of: Callable[[Tensor], Tensor]) -> None:
        super().__init__()
        self.place = nn.Parameter(torch.zeros(1, device="cpu"))  # tells `generate` the device
        self.logits_of = logits_of

    def forward(self, ids: Tensor) -> Tensor:
        return self.logits_of(ids)


@dataclass
class Writer:
    """One model with the learner's functions. A method raises `Failed` if one of them fails."""

    model: nn.Module
    encode: Callable[..., Any]
    generate: Callable[..., Any]
    keep_likeliest: Callable[..., Any]
    decode_stream: Callable[..., Any]
    tokens: Tokens  # the end token included
    context: int

    def __post_init__(self) -> None:
        self.vocab_size = max(self.tokens) + 1
        self._known: dict[tuple[int, ...], Tensor] = {}
        self._neighbours: dict[int, list[tuple[int, float]]] = {}
        self._no_token = torch.ones(self.vocab_size, dtype=torch.bool, device="cpu")
        self._no_token[list(self.tokens)] = False

    @cached_property
    def size(self) -> int:
        """The number of the model's parameters."""
        return sum(weight.numel() for weight in self.model.parameters())

    def _guarded(self, name: str, work: Callable[[], Any], length: int = 0, seed: int = 0) -> Any:
        """`work()`, with extra time for running the model on `length` ids."""
        seconds = calling.SECONDS + int(self.size * min(length, self.context) / _SLOWEST)
        with undisturbed(self.model, experiment_seed() + seed):
            return require(name, getattr(self, name, None), work, seconds)

    def ids_of(self, text: str) -> list[int]:
        def work() -> list[int]:
            items = as_list(self.encode(text), "a list of ids")
            for item in items:
                if not isinstance(item, numbers.Integral) or int(item) not in self.tokens:
                    raise Unusable(f"returned {brief(item)}, which is no token's id.")
            if not items:
                raise Unusable("returned no ids for this prompt.")
            return [int(item) for item in items]

        return self._guarded("encode", work)

    def _run_model(self, ids: Tensor) -> Tensor:
        """Logits (1, T, V) on the CPU, without the rows that are padding."""
        with blaming("The model", self.model.forward):
            logits = self.model(ids.to(device_of(self.model)))
            wanted = f"logits of shape {(*ids.shape, self.vocab_size)}"
            if not isinstance(logits, Tensor):
                raise Unusable(f"returned {brief(logits)} instead of {wanted}.")
            if logits.shape[:-1] != ids.shape or logits.shape[-1] < self.vocab_size:
                raise Unusable(f"returned the shape {tuple(logits.shape)} instead of {wanted}.")
            logits = logits[..., : self.vocab_size].float().cpu()
            last = logits[0, -1].masked_fill(self._no_token, -torch.inf)
            if not last.max().isfinite():
                raise Unusable("gave logits that are not numbers. Was the learning rate too high?")
        self._known[tuple(ids[0].tolist())] = last
        return logits

    def _cut(self, logits: Tensor, temperature: float, top_p: float) -> Tensor:
        """Which of `logits` (V,) top-p removes, once the temperature has been applied."""
        if temperature == 0 or top_p == 1:  # a sum can round to 1 early, and so cut a tail
            return torch.zeros_like(self._no_token)
        scaled = logits[None] / temperature
        with blaming("keep_likeliest", self.keep_likeliest):
            kept = self.keep_likeliest(scaled.clone(), self.vocab_size, top_p)
            if not isinstance(kept, Tensor) or kept.shape != scaled.shape:
                got = f"the shape {tuple(kept.shape)}" if isinstance(kept, Tensor) else brief(kept)
                raise Unusable(f"returned {got} instead of logits of shape {tuple(scaled.shape)}.")
            cut = kept == -torch.inf
            if cut.all():
                raise Unusable("removed every id. The likeliest must always stay.")
            if not torch.allclose(kept[~cut].float(), scaled[~cut], atol=1e-4):
                raise Unusable("changed some logits. Each must stay as it was, or become -inf.")
        return cut[0]

    def odds(self, ids: Sequence[int], temperature: float, top_p: float) -> tuple[Any, Any, Any]:
        """For the id after `ids`: the model's probabilities, those drawn from, and what is cut."""
        window = tuple(ids[-self.context :])

        def work() -> tuple[Tensor, Tensor, Tensor]:
            if window not in self._known:
                self._run_model(torch.tensor([window], device="cpu"))
            logits = self._known[window]
            if temperature == 0:
                cut = torch.ones_like(self._no_token)
                cut[logits.argmax()] = False
                return logits.softmax(-1), (~cut).float(), cut
            cut = self._cut(logits, temperature, top_p) | self._no_token
            left = (logits / temperature).masked_fill(cut, -torch.inf)
            return logits.softmax(-1), left.softmax(-1), cut

        return self._guarded("The model", work, len(window))

    def write(
        self, prompt: Sequence[int], steps: int, temperature: float, top_p: float, seed: int
    ) -> Generator[int, None, None]:
        """Up to `steps` ids from the learner's `generate`, which applies the temperature itself."""
        self._known.clear()

        def trimmed(ids: Tensor) -> Tensor:
            if not isinstance(ids, Tensor) or ids.ndim != 2 or len(ids) != 1 or not ids.numel():
                got = f"the shape {tuple(ids.shape)}" if isinstance(ids, Tensor) else brief(ids)
                raise Unusable(f"gave the model {got} instead of a (1, T) tensor of ids.")
            if ids.shape[1] > self.context:
                raise Unusable(f"gave the model {ids.shape[1]} ids. The context is {self.context}.")
            logits = self._run_model(ids).clone()
            last = self._known[tuple(ids[0].tolist())]
            logits[0, -1] = last.masked_fill(self._cut(last, temperature, top_p), -torch.inf)
            return logits

        def start() -> Iterator[Any]:
            model, ids = _OnCpu(trimmed), list(prompt)
            result = self.generate(model, ids, steps, self.vocab_size, self.context, temperature)
            if not isinstance(result, Iterator):
                raise Unusable(f"returned {brief(result)}. It should yield each id as it is drawn.")
            return result

        def draw() -> int:
            try:
                item = next(source)
            except StopIteration:
                raise Unusable(f"stopped after {step} of the {steps} ids asked for.") from None
            if not isinstance(item, numbers.Integral):
                raise Unusable(f"yielded {brief(item)}. It should yield Python ints.")
            if int(item) not in self.tokens:
                raise Unusable(f"yielded {brief(item)}, which is no token's id.")
            return int(item)

        source = self._guarded("generate", start, len(prompt))
        try:
            for step in range(steps):
                yield self._guarded("generate", draw, len(prompt) + step, seed * 1_000 + step)
        finally:
            # One that yields inside `no_grad` sets the grad mode as it closes, so guard that too.
            with suppress(calling.Failed):
                self._guarded("generate", getattr(source, "close", tuple))

    def text_of(self, ids: Sequence[int], finished: bool) -> str:
        """What `decode_stream` has yielded once it has read `ids`, which may not be the last."""
        whole = b"".join(self.tokens[index] for index in ids).decode(errors="replace")

        def arriving() -> Iterator[int]:
            yield from ids
            if not finished:
                raise _NotYet

        def work() -> str:
            text = ""
            with suppress(_NotYet):
                parts = self.decode_stream(arriving(), self.tokens)
                if parts is None:
                    raise Unusable("returned None. It should yield text.")
                for part in parts:
                    if not isinstance(part, str):
                        raise Unusable(f"yielded {brief(part)}. It should yield text.")
                    text += part
                    if not whole.startswith(text):
                        break
            if not whole.startswith(text) or (finished and text != whole):
                raise Unusable(f"gave {brief(text)}, but the ids spell {brief(whole)}.")
            return text

        return self._guarded("decode_stream", work)

    def neighbours(self, token: int, count: int) -> list[tuple[int, float]]:
        """The other tokens whose rows point most nearly the same way, each with its cosine."""
        if token not in self._neighbours:
            if (table := find_table(self.model, self.vocab_size)) is None:
                return []
            rows = table[: self.vocab_size].float()
            lengths = rows.norm(dim=-1).clamp(min=1e-12)
            cosines = (rows @ rows[token] / lengths / lengths[token]).cpu()
            cosines[self._no_token] = cosines[token] = -torch.inf
            best, ids = cosines.topk(min(count, self.vocab_size))
            real = best.isfinite()
            self._neighbours[token] = list(zip(ids[real].tolist(), best[real].tolist()))
        return self._neighbours[token]
