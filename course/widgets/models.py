"""The shapes of some real models, and where their parameters are."""

from dataclasses import dataclass
from math import prod


@dataclass(frozen=True)
class Shape:
    """A decoder-only transformer. The defaults are GPT-2's design."""

    vocab_size: int
    d_model: int
    depth: int
    tied: bool
    feed_forward: float = 4  # its width, as a multiple of d
    key_value: float = 1  # their width, as a multiple of d
    gated: bool = False
    biases: bool = True
    positions: int = 0  # rows of learned positions


MODELS = {
    "GPT-2": Shape(50_257, 768, 12, True, positions=1024),
    "GPT-2 XL": Shape(50_257, 1600, 48, True, positions=1024),
    "GPT-3": Shape(50_257, 12_288, 96, True, positions=2048),
    "Gemma 2B": Shape(256_000, 2048, 18, True, 8, 1 / 8, gated=True, biases=False),
    "Llama-2-7B": Shape(32_000, 4096, 32, False, 11_008 / 4096, gated=True, biases=False),
    "Llama-3-8B": Shape(128_256, 4096, 32, False, 3.5, 1 / 4, gated=True, biases=False),
    "Llama-3.2-1B": Shape(128_256, 2048, 16, True, 4, 1 / 4, gated=True, biases=False),
}


def parameters(shape: Shape) -> dict[str, int]:
    """The number of parameters in the `Table`, the `Head` and the `Body`."""
    d = shape.d_model
    inner, narrow = round(shape.feed_forward * d), round(shape.key_value * d)
    attention = [(d, d), (d, narrow), (d, narrow), (d, d)]
    feed_forward = [(d, inner)] * (1 + shape.gated) + [(inner, d)]
    norm = (1 + shape.biases) * d
    block = sum((rows + shape.biases) * width for rows, width in attention + feed_forward)
    matrices = {
        "Table": [(shape.vocab_size, d)],
        "Head": [] if shape.tied else [(d, shape.vocab_size)],
        "Body": [(shape.depth, block + 2 * norm), (shape.positions, d), (1, norm)],
    }
    return {part: sum(map(prod, sizes)) for part, sizes in matrices.items()}
