"""The lessons' interactive views. Each displays itself, with a still picture as its fallback."""

from course.widgets.encoding import encoding_stepper
from course.widgets.prompting import prompt_box
from course.widgets.sizing import sizing_explorer
from course.widgets.splitting import Own
from course.widgets.tokenizing import playground, render_playground
from course.widgets.training import training_stepper

__all__ = [
    "Own",
    "encoding_stepper",
    "playground",
    "prompt_box",
    "render_playground",
    "sizing_explorer",
    "training_stepper",
]
