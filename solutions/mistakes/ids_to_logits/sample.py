import torch
from torch import Tensor

from solutions.ids_to_logits import sample
from solutions.mistakes import also_right, mistake


@mistake("You take the largest logit at every temperature. Above 0, draw from the distribution.")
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


@mistake("`exp` overflows on large logits. `torch.softmax` subtracts the largest one first.")
def overflows(logits: Tensor, temperature: float) -> Tensor:
    if temperature == 0:
        return logits.argmax(dim=-1)
    weights = (logits / temperature).exp()
    return torch.multinomial(weights / weights.sum(dim=-1, keepdim=True), 1)[:, 0]


@mistake("`multinomial` returns (B, 1). Drop the last dimension to get one id a row.")
def keeps_a_dimension(logits: Tensor, temperature: float) -> Tensor:
    return sample(logits, temperature)[:, None] if temperature else sample(logits, 0.0)


@mistake("You set the seed inside `sample`, so every step of a text gets the same luck.")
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
