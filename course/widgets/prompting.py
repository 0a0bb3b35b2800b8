"""The prompt box: the learner's model writes, and each token shows how it was chosen."""

import numbers
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import closing
from typing import TYPE_CHECKING, Any

import ipywidgets

from course.errors import CourseError
from course.pieces import visible
from course.types import Tokens
from course.widgets import controls, markup, odds
from course.widgets.calling import Failed, brief
from course.widgets.fallback import show_widget
from course.widgets.following import Followed, follow
from course.widgets.markup import Rendering
from course.widgets.replies import MOST_STEPS, Reply
from course.widgets.stepping import require_function

if TYPE_CHECKING:
    from torch import nn

PROMPT = "The people of"
PACE = 0.04  # the fewest seconds a token, as a small model would finish before the eye can follow
_LARGE = 20_000_000  # parameters
_LARGE_OPENING = 12  # tokens that a large model writes unasked, since a cell waits for them
_LEGEND = "The prompt's tokens are grey and the model's are blue. · is a space."


def _slider(label: str, value: float, low: float, high: float) -> ipywidgets.FloatSlider:
    return ipywidgets.FloatSlider(
        value, min=low, max=high, step=0.05, description=label, style=controls.LABEL
    )


class PromptBox:
    """The prompt box's controls, and the views that follow them."""

    def __init__(
        self, parts: Mapping[str, Any], tokens: Tokens, context: int, end: int, prompt: str
    ) -> None:
        """`parts` has the model and the learner's functions, under their names in `Writer`."""
        from torch import nn

        self._parts = {
            name: Followed(part, name, nn.Module if name == "model" else object)
            for name, part in parts.items()
        }
        self._tokens, self._context, self._end = {end: b"<end>", **tokens}, context, end
        self._presses = self._chosen = 0
        self.prompt = controls.line_box(prompt, "Prompt", self._on_write)
        self.write = ipywidgets.Button(description="Write", layout={"width": "80px"})
        self.temperature = _slider("Temperature", 0.7, 0, 2).add_class("ts-temperature")
        self.top_p = _slider("Top-p", 0.9, 0.05, 1).add_class("ts-top-p")
        self.buttons = controls.ButtonRow("ts-token-row", self._choose)
        self.written, self.view = controls.view(), controls.view()
        self.widget = controls.frame(
            "ts-prompt-box",
            controls.row(self.prompt, self.write.add_class("ts-write")),
            controls.row(self.temperature, self.top_p),
            self.written,
            ipywidgets.HTML(markup.page(markup.quiet(f"Click a token to look at it. {_LEGEND}"))),
            self.buttons.widget,
            self.view,
        )
        self._rows: int | None = None
        self._open()
        self.write.on_click(lambda _: self._on_write())
        for slider in (self.temperature, self.top_p):
            slider.observe(lambda _: self._choose(self._chosen), "value")

    def _open(self) -> None:
        """Take up the model and the functions as they now are, and write with the first seed."""
        from course.widgets.writing import Writer, find_table

        parts = {name: part.value for name, part in self._parts.items()}
        self._writer = Writer(**parts, tokens=self._tokens, context=self._context)
        table = find_table(self._writer.model, 1 + max(self._tokens))
        rows = 0 if table is None else len(table)
        self._rows = rows if self._rows is None else self._rows
        self._tokens_are_old = rows != self._rows
        self._write(_LARGE_OPENING if self._writer.size > _LARGE else MOST_STEPS, 0, pace=0)

    def _on_write(self) -> None:
        self._presses += 1
        self._write(MOST_STEPS, self._presses, PACE)

    def _settings(self) -> tuple[float, float]:
        return round(self.temperature.value, 2), round(self.top_p.value, 2)

    def _write(self, steps: int, seed: int, pace: float) -> None:
        self.reply = reply = Reply(*self._settings())
        if self._tokens_are_old:
            reply.status = ""
            reply.notes.append("The model's table has changed size. Run this cell again.")
        else:
            try:
                self._stream(steps, seed, pace)
            except KeyboardInterrupt:
                if not pace:  # a cell is waiting for the opening, and the cell should stop
                    raise
                reply.status = "Stopped, as you interrupted the kernel."
        self.written.value = markup.page(reply.render().markup)
        self._choose(min(reply.start, len(reply.ids) - 1))

    def _stream(self, steps: int, seed: int, pace: float) -> None:
        typed, due = markup.encodable(self.prompt.value), 0.0
        with closing(self.reply.write(self._writer, typed, self._end, steps, seed)) as growing:
            for _ in growing:
                if pace:
                    time.sleep(max(0.0, due - time.monotonic()))
                    due = time.monotonic() + pace
                    self._draw_progress()

    def _draw_progress(self) -> None:
        self.written.value = markup.page(self.reply.render().markup)
        self._chosen = self.reply.start
        if len(self.reply.ids) == self.reply.start + 1:
            self._choose(self._chosen)
        else:
            self._draw_buttons()

    def _pieces(self) -> list[bytes]:
        return [odds.short(self._tokens[index]) for index in self.reply.ids]

    def _draw_buttons(self) -> None:
        labels = [visible(piece) for piece in self._pieces()]
        self.buttons.show(labels, self._chosen, tinted=range(self.reply.start, len(labels)))

    def _choose(self, place: int) -> None:
        self._chosen = place
        self._draw_buttons()
        self.details = self._details(self.reply.ids[: place + 1])
        self.view.value = markup.page(self.details.markup)

    def _details(self, ids: Sequence[int]) -> Rendering:
        if not ids:
            return Rendering("", "")
        role = "drawn" if len(ids) > self.reply.start else "in the prompt"
        try:
            bars = odds.render_odds(self._writer, ids, role, *self._settings())
        except Failed as failure:
            if self.reply.failure:  # one message is enough
                return Rendering("", "")
            bars = Rendering(str(failure), markup.callout(failure.tone, str(failure)))
        near = self._writer.neighbours(ids[-1], odds.MOST_NEIGHBOURS)
        return odds.side_by_side(bars, odds.render_neighbours(self._tokens, ids[-1], near))

    def show(self) -> None:
        """Display the box, and keep it up with the notebook."""
        from course.widgets.writing import weights_mark

        written = self.reply.render()
        pieces = markup.boxes(self._pieces(), [self._chosen])
        picture = markup.page(written.markup, f"<div>{pieces}</div>", self.details.markup)
        show_widget(self.widget, f"{written.text}\n{self.details.text}".strip(), picture)
        follow(
            [*self._parts.values()], self._open, lambda: weights_mark(self._parts["model"].value)
        )


def prompt_box(
    model: "nn.Module",
    tokens: Tokens,
    *,
    encode: Callable[[str], Sequence[int]],
    generate: Callable[..., Any],
    keep_likeliest: Callable[..., Any],
    decode_stream: Callable[..., Any],
    context: int,
    end: int,
    prompt: str = PROMPT,
) -> None:
    """Let `model` continue a prompt through the given functions, until it draws the id `end`.

    `tokens` maps each id to its bytes, and need not hold `end`. `encode` turns text into ids.
    """
    from torch import nn

    if not isinstance(model, nn.Module):
        raise CourseError(f"model must be a model, such as a TiedModel. It is {brief(model)}.")
    if not isinstance(tokens, Mapping) or not all(
        isinstance(index, int) and isinstance(token, bytes) for index, token in tokens.items()
    ):
        raise CourseError(f"tokens must map each id to its bytes. It is {brief(tokens)}.")
    for name, number, least in (("context", context, 1), ("end", end, 0)):
        if not isinstance(number, numbers.Integral) or number < least:
            raise CourseError(f"{name} must be a whole number from {least}. It is {brief(number)}.")
    functions = {
        "encode": encode,
        "generate": generate,
        "keep_likeliest": keep_likeliest,
        "decode_stream": decode_stream,
    }
    for name, function in functions.items():
        require_function(name, function)
    PromptBox({"model": model, **functions}, tokens, int(context), int(end), prompt).show()
