"""Training that does not finish leaves the model as it was."""

import copy
from itertools import count

import pytest
import torch

from course import model as lab


def failing_model(error):
    """A tied model with a buffer that training changes. It raises in its fourth backward pass."""
    model, steps = lab.LanguageModel(50, 16, tied=True), count(1)
    model.register_buffer("calls", torch.zeros(()), persistent=False)
    model.register_forward_pre_hook(lambda module, _: module.calls.add_(1) and None)

    def fail(_):
        if next(steps) == 4:
            raise error

    model.table.weight.register_hook(fail)
    return model


def train(model):
    return lab.train_model(model, lab.windows(range(50), 4, 8), 6, seed=0)


@pytest.mark.parametrize("error", [KeyboardInterrupt, RuntimeError])
@pytest.mark.parametrize("training", [True, False])
def test_the_weights_and_the_mode_are_put_back(error, training):
    model = failing_model(error).train(training)
    model.body.norm.train(not training)
    before = copy.deepcopy(model.state_dict())
    modes = [module.training for module in model.modules()]
    with pytest.raises(error):
        train(model)
    torch.testing.assert_close(model.state_dict(), before, rtol=0, atol=0)
    assert [module.training for module in model.modules()] == modes
    assert model.calls == 0 and model.head.weight is model.table.weight
    assert all(parameter.grad is None for parameter in model.parameters())


def test_training_again_gives_what_an_uninterrupted_run_gives():
    model, untouched = failing_model(KeyboardInterrupt), lab.LanguageModel(50, 16, tied=True)
    untouched.load_state_dict(model.state_dict())
    first = model.table.weight.clone()
    with pytest.raises(KeyboardInterrupt):
        train(model)
    assert train(model) == train(untouched)
    assert not model.training and not torch.equal(model.table.weight, first)
