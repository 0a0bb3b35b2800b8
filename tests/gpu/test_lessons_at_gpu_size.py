"""The path that lessons 5 and 6 take on a GPU, as far as a CPU can follow it."""

from contextlib import nullcontext
from dataclasses import replace
from functools import wraps

import pytest
import torch

from course import model as lab
from course.model import measuring, training
from course.syllabus import find_lesson
from grader.verifying import lesson
from grader.verifying.report import Part
from tests.gpu.tensor_cores import TensorCores

pytestmark = pytest.mark.slow

ON_GPU = 'on_gpu = device.type != "cpu"'


@pytest.fixture(autouse=True)
def plain_settings(monkeypatch):
    monkeypatch.setenv("TOKEN_SCHOOL_DEVICE", "cpu")
    monkeypatch.delenv("TOKEN_SCHOOL_GPT2", raising=False)


def edited(number, changes):
    """A lesson's cells, each change made in exactly one of them."""
    cells = list(lesson.worked_cells(find_lesson(number)))
    for old, new in changes.items():
        assert sum(old in cell.source for cell in cells) == 1, old
        cells = [replace(cell, source=cell.source.replace(old, new)) for cell in cells]
    return cells


@pytest.mark.parametrize("dtype", [torch.float16, torch.bfloat16], ids=["float16", "bfloat16"])
@pytest.mark.parametrize("number", [5, 6])
def test_every_conclusion_holds_in_16_bits(monkeypatch, number, dtype):
    """Lesson 6 takes a quarter of an hour. float16 is what a T4 uses, with loss scaling."""
    cores, scales = TensorCores(), []

    def on_tensor_cores(function):
        @wraps(function)
        def run(*args, **kwargs):
            with cores:
                return function(*args, **kwargs)

        return run

    class Scaler(torch.amp.GradScaler):
        def update(self):
            super().update()
            scales.append(self.get_scale())

    monkeypatch.setattr(torch.amp, "GradScaler", Scaler)
    monkeypatch.setattr(training, "training_dtype", lambda _: dtype)
    monkeypatch.setattr(lab, "half_dtype", lambda _: dtype)
    monkeypatch.setattr(lab, "train_model", on_tensor_cores(lab.train_model))
    monkeypatch.setattr(lab, "time_call", on_tensor_cores(lab.time_call))
    part = Part("lesson")
    found = lesson.run_cells(edited(number, {ON_GPU: "on_gpu = True"} if number == 6 else {}), part)
    assert part.failures == []
    assert len(part.conclusions) >= 8 and dtype in cores.dtypes
    # A scale that has fallen far shows that gradients kept overflowing.
    assert min(scales) >= 1_024 if dtype == torch.float16 else set(scales) == {1}
    if number == 6:
        assert (found["D"], found["STEPS"]) == (256, 600)
        assert found["own_loss"] < 3.6


@pytest.mark.parametrize("number", [5, 6])
def test_no_cell_leaves_a_tensor_behind_or_uses_float64(monkeypatch, number):
    """On a pretend Apple GPU. Training is cut to a few steps, so no conclusion counts."""
    train, pretend = lab.train_model, lab.PretendGPU(float64=False)
    adam = torch.optim.AdamW

    def briefly(model, batches, steps, *args, **kwargs):
        return train(model, batches, 2, *args, **kwargs)

    with pretend as gpu:
        monkeypatch.setattr(lab, "choose_device", lambda: gpu)
        monkeypatch.setattr(lab, "PretendGPU", lambda: nullcontext(gpu))
        monkeypatch.setattr(lab, "describe_device", str)
        monkeypatch.setattr(lab, "half_dtype", lambda _: torch.bfloat16)
        monkeypatch.setattr(lab, "train_model", briefly)
        monkeypatch.setattr(training, "training_dtype", lambda _: torch.float32)
        monkeypatch.setattr(torch.optim, "AdamW", lambda *args, **_: adam(*args, foreach=False))
        monkeypatch.setattr("grader.ready", lambda *_: True, raising=False)  # checks pretend too
        for module in lesson, measuring:
            monkeypatch.setattr(module, "synchronize", lambda _: None)
        cells = edited(number, {ON_GPU: "on_gpu = False"} if number == 6 else {})
        part = Part("lesson")
        found = lesson.run_cells([cell for cell in cells if not cell.is_check], part)
        assert next(found["model"].parameters()).device == gpu
    assert [each for each in part.failures if "support the claim" not in each["error"]] == []
    assert not pretend.made_float64
