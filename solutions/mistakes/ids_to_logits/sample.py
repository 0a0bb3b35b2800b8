import torch
from torch import Tensor

from solutions.ids_to_logits import sample
from solutions.mistakes import also_right, mistake


@mistake(
    "Equal rows always get the same id, as they do if you take the largest logit at every "
    "temperature or share one random number. Above 0, draw anew for each row."
)
def always_greedy(logits: Tensor, temperature: float) -> Tensor:
    return logits.argmax(dim=-1)


@mistake(
    "The temperature has no effect on your draws. Divide the logits by it, before the softmax: "
    "dividing the probabilities scales them all alike."
)
def temperature_has_no_effect(logits: Tensor, temperature: float) -> Tensor:
    return sample(logits, 1.0 if temperature else 0.0)


@mistake("You multiply by the temperature, so hot is cautious and cold is wild. Divide by it.")
def multiplies(logits: Tensor, temperature: float) -> Tensor:
    return sample(logits, temperature and 1 / temperature)


@mistake("Temperature 0 divides by zero. Handle it first, with `argmax`.")
def divides_by_zero(logits: Tensor, temperature: float) -> Tensor:
    return torch.multinomial((logits / temperature).softmax(dim=-1), 1)[:, 0]


@mistake(
    "The softmax is applied twice, which flattens the distribution and gives masked ids a chance. "
    "Pass logits where logits are expected."
)
def softmax_twice(logits: Tensor, temperature: float) -> Tensor:
    return sample((logits / temperature).softmax(-1), 1.0) if temperature else sample(logits, 0.0)


@mistake("`exp` overflows or vanishes far from 0. `softmax` subtracts each row's largest first.")
def overflows(logits: Tensor, temperature: float) -> Tensor:
    if temperature == 0:
        return logits.argmax(dim=-1)
    weights = (logits / temperature).exp()
    return torch.multinomial(weights / weights.sum(dim=-1, keepdim=True), 1)[:, 0]


@mistake("`multinomial` returns (B, 1). Drop the last dimension to get one id a row.")
def keeps_a_dimension(logits: Tensor, temperature: float) -> Tensor:
    return sample(logits, temperature)[:, None] if temperature else sample(logits, 0.0)


@mistake(
    "Every call starts from the same random numbers, so every step of a text gets the same luck. "
    "Setting a seed does that, and so does a new `torch.Generator`, which always starts alike."
)
def reseeds(logits: Tensor, temperature: float) -> Tensor:
    torch.default_generator.manual_seed(0)
    return sample(logits, temperature)


@mistake("Your random numbers are made on the CPU. `torch.rand_like` makes them beside the logits.")
def noise_on_the_cpu(logits: Tensor, temperature: float) -> Tensor:
    if temperature == 0:
        return logits.argmax(dim=-1)
    return (logits / temperature - (-torch.rand(logits.shape).log()).log()).argmax(dim=-1)


@mistake("You treat 0 as a very small temperature, so near ties are still drawn. Use `argmax`.")
def nearly_zero(logits: Tensor, temperature: float) -> Tensor:
    return sample(logits, max(temperature, 1e-5))


@mistake(
    "You write into the caller's tensor, as `/=`, `-=` and methods such as `div_` do. Plain `/` "
    "and `-` make a new one."
)
def divides_in_place(logits: Tensor, temperature: float) -> Tensor:
    return sample(logits.div_(temperature), 1.0) if temperature else sample(logits, 0.0)


@mistake("You draw from the best few ids only. That is top-k sampling; here every id has a chance.")
def top_k(logits: Tensor, temperature: float) -> Tensor:
    best, ids = logits.topk(min(50, logits.shape[1]))
    return ids.gather(1, sample(best, temperature)[:, None])[:, 0]


@mistake("A bare `squeeze()` also drops the batch when B is 1. Name the dimension: `squeeze(-1)`.")
def squeezes_everything(logits: Tensor, temperature: float) -> Tensor:
    return sample(logits, temperature).squeeze() if temperature else sample(logits, 0.0)


@mistake("Your softmax runs down the batch. Each row's ids have to add up to 1: use `dim=-1`.")
def softmax_over_the_batch(logits: Tensor, temperature: float) -> Tensor:
    if temperature == 0:
        return logits.argmax(dim=-1)
    return torch.multinomial((logits / temperature).softmax(dim=0), 1)[:, 0]


@also_right
def with_gumbel_noise(logits: Tensor, temperature: float) -> Tensor:
    noise = -torch.empty_like(logits).exponential_().log()
    return (logits + temperature * noise).argmax(dim=-1)


@also_right
def with_a_distribution(logits: Tensor, temperature: float) -> Tensor:
    if not temperature:
        return logits.max(dim=1).indices
    return torch.distributions.Categorical(logits=logits / temperature).sample()


EQUIVALENT = {
    f"{line.format(-1)} -> {line.format(1)}": "of two dimensions, the last is number 1"
    for line in (
        "return logits.argmax(dim={})",
        "probabilities = torch.softmax(logits / temperature, dim={})",
        "return torch.multinomial(probabilities, 1).squeeze({})",
    )
}
