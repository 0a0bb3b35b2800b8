"""The models of lessons 5 to 7: a device, a transformer body, training, timing and real GPT-2.

Nothing here needs Jupyter or matplotlib, and only `load_gpt2` can touch the network.
"""

from course.model.body import Body, LanguageModel
from course.model.devices import (
    choose_device,
    describe_device,
    find_device,
    half_dtype,
    mixed_precision,
)
from course.model.experiments import conclude, experiment_seed, seeded
from course.model.gpt2 import GPT2, load_gpt2, read_gpt2
from course.model.measuring import peak_memory, time_call
from course.model.ngrams import ngram_loss, ngram_losses
from course.model.pretend import PretendGPU
from course.model.progress import progress
from course.model.sampling import sampler
from course.model.training import (
    IGNORE,
    examples,
    held_out_loss,
    sliding_loss,
    train_model,
    windows,
)

__all__ = [
    "GPT2",
    "IGNORE",
    "Body",
    "LanguageModel",
    "PretendGPU",
    "choose_device",
    "conclude",
    "describe_device",
    "examples",
    "experiment_seed",
    "find_device",
    "half_dtype",
    "held_out_loss",
    "load_gpt2",
    "mixed_precision",
    "ngram_loss",
    "ngram_losses",
    "peak_memory",
    "progress",
    "read_gpt2",
    "sampler",
    "seeded",
    "sliding_loss",
    "time_call",
    "train_model",
    "windows",
]
