"""An Apple GPU has no float64. An answer that uses it passes, and is told; the course uses none."""

import json

import numpy as np
import pytest
import torch
from torch import nn

from course import model as lab
from course.standins import ids_to_logits as standins
from course.syllabus import find_lesson
from grader import catalog, reference
from grader.authoring.expectations import try_answer
from grader.checking.attempt import Attempt
from grader.checking.expected import load_expected
from grader.checking.report import as_html, as_text
from grader.checking.verdict import decide
from solutions import ids_to_logits as answers

MAKES_FLOAT64 = {
    "double": lambda x: x.double(),
    "to": lambda x: x.to(torch.float64),
    "dtype of a result": lambda x: x.softmax(-1, dtype=torch.double),
    "Python's float": lambda x: torch.zeros(3, dtype=float, device=x.device),
    "NumPy's default": lambda x: torch.tensor(np.ones(3), device=x.device),
    "moved": lambda x: torch.ones(3).double().to(x.device),
    "module": lambda x: nn.Linear(3, 3).to(x.device).double(),
}


@pytest.mark.parametrize("name", MAKES_FLOAT64)
def test_the_pretend_gpu_notices_float64_or_refuses_it(name):
    with (pretend := lab.PretendGPU()) as gpu:
        x = torch.ones(3, device=gpu)
        (x.cpu().double().sum().float().to(gpu) + x * 0.1).sum().item()
        assert not pretend.made_float64
        MAKES_FLOAT64[name](x)
        assert pretend.made_float64
    with lab.PretendGPU(float64=False) as gpu, pytest.raises(TypeError, match="float64"):
        MAKES_FLOAT64[name](torch.ones(3, device=gpu))


def verdict(name, answer):
    """By way of JSON, as from the process that runs a saved notebook."""
    attempt = Attempt.from_json(json.loads(json.dumps(try_answer(name, answer).to_json())))
    return decide(name, attempt, load_expected(name))


def resize_in_float64(embedding, rows):
    old = embedding.weight.detach()
    new = old.double().mean(dim=0).to(old.dtype).repeat(max(rows - len(old), 0), 1)
    return nn.Embedding.from_pretrained(torch.cat([old, new]), freeze=False)


@pytest.mark.parametrize(
    ("name", "answer"),
    [
        ("sample", lambda logits, temperature: answers.sample(logits.double(), temperature)),
        ("resize_embedding", resize_in_float64),
        (
            "find_undertrained",
            lambda weight, unused_ids, k: reference.answer("find_undertrained")(
                weight.double(), unused_ids, k
            ),
        ),
    ],
)
def test_an_answer_in_float64_keeps_its_points_and_is_told(name, answer):
    found = verdict(name, answer)
    assert found.points == found.max_points
    assert "Apple GPU" in as_text(found) and "Apple GPU" in as_html(found)


def test_float64_on_the_cpu_draws_no_note():
    def on_the_cpu(logits, temperature):
        return answers.sample(logits.cpu().double(), temperature).to(logits.device)

    found = verdict("sample", on_the_cpu)
    assert (found.status, found.note) == ("passed", "")


@pytest.mark.parametrize("name", [*catalog.names(find_lesson(6)), "find_undertrained"])
def test_no_reference_answer_uses_float64_on_the_gpu(name):
    found = verdict(name, reference.answer(name))
    assert (found.status, found.note) == ("passed", "")


def test_nor_do_the_stand_ins():
    with lab.PretendGPU(float64=False) as gpu:
        table, ids = nn.Embedding(5, 4).to(gpu), torch.tensor([[4, 0]], device=gpu)
        assert standins.look_up(table.weight, ids).device == gpu
        assert standins.TiedModel(table, lab.Body(4).to(gpu))(ids).device == gpu
