import IPython.display
import pytest

from course import widgets
from course.widgets import fallback
from tests.widgets import answers

CALLS = [
    (widgets.playground, "r50k_base"),
    (lambda: widgets.training_stepper(answers.train), "The most frequent pairs"),
    (lambda: widgets.encoding_stepper(answers.encode_piece), "Expected"),
    (widgets.sizing_explorer, "38,597,376"),
]


@pytest.mark.parametrize(("call", "words"), CALLS)
def test_outside_a_notebook_it_prints(call, words, capsys):
    assert call() is None
    assert words in capsys.readouterr().out


@pytest.mark.parametrize(("call", "words"), CALLS)
def test_stored_output_is_readable_and_the_same_each_time(call, words, monkeypatch):
    outputs = []
    monkeypatch.setattr(fallback, "shell", object)
    monkeypatch.setattr(IPython.display, "display", lambda data, raw: outputs.append(data))
    call()
    call()
    for live in outputs[::2]:
        assert live.pop(fallback.WIDGET_VIEW)["model_id"]  # which nbval does not compare
    assert outputs[:2] == outputs[2:]
    assert words in outputs[0]["text/plain"] and words in outputs[1]["text/html"]
