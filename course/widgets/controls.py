"""The ipywidgets parts that the widgets share."""

from collections.abc import Callable, Container, Sequence
from html import escape
from typing import Any

import ipywidgets
import traitlets

from course.errors import CourseError
from course.widgets.markup import encodable

_RULES = """
.ts-widget{padding:10px 12px;border:1px solid rgba(128,128,128,.35);border-radius:6px}
.ts-widget .widget-html-content{min-width:0}
.ts-widget .ts-row{flex-wrap:wrap;align-items:center;gap:2px 14px}
.ts-widget .widget-label{text-align:left}
.ts-widget textarea{font-family:var(--jp-code-font-family,monospace);resize:vertical}
.ts-widget :focus-visible{outline:2px solid var(--jp-brand-color1,#1976d2)!important;
  outline-offset:-1px}
.ts-widget .noUi-handle:focus-visible{outline-offset:2px}
.ts-widget .ts-presets{gap:2px;margin-bottom:6px}
.ts-widget .ts-text{flex-wrap:wrap}
.ts-widget .ts-text[data-note]::after{content:attr(data-note);width:100%;font-weight:bold}
.ts-widget .jupyter-button{border:1px solid rgba(128,128,128,.55);border-radius:3px}
.ts-widget .ts-line{flex:1 1 240px}
.ts-widget .ts-line input{font-family:var(--jp-code-font-family,monospace)}
.ts-widget .ts-buttons{flex-wrap:wrap;align-content:flex-start;gap:3px;margin:2px}
.ts-widget .ts-buttons .jupyter-button{width:auto;height:24px;margin:0;padding:0 5px;
  line-height:20px;font-family:monospace;cursor:pointer}
.ts-widget .ts-buttons .ts-tinted{background-color:rgba(86,180,233,.3)}
.ts-widget .ts-buttons .ts-chosen{background-color:rgba(230,159,0,.3);font-weight:bold;
  border-bottom:3px solid rgb(230,159,0)}
.ts-widget .ts-token-row{min-height:51px}
"""

# Three things that ipywidgets has no setting for. A slider gets a name for screen readers. Enter in
# a line sends its text first, or the kernel would act on the old text. And a paste is cut to 20,000
# lines, since Chromium takes half a minute to lay out a million.
_ON_LOAD = r"""
const frame = this.closest('.ts-widget');
for (const slider of frame.querySelectorAll('.widget-slider')) {
  const name = slider.querySelector('label').textContent;
  slider.querySelector('[role=slider]')?.setAttribute('aria-label', name);
}
frame.addEventListener('keydown', ({target: box, key}) => {
  if (key !== 'Enter' || !box.closest('.ts-line')) return;
  box.dispatchEvent(new Event('change', {bubbles: true}));
}, true);
frame.onbeforeinput = ({target: box, data}) => {
  const row = box.closest('.ts-text');
  if (!row) return;
  delete row.dataset.note;
  const lines = (data ?? '').split('\n', 20001);
  if (lines.length <= 20000) return;
  box.setRangeText(lines.slice(0, -1).join('\n'), box.selectionStart, box.selectionEnd, 'end');
  box.dispatchEvent(new Event('input', {bubbles: true}));
  row.dataset.note = 'Only the first 20,000 lines were pasted.';
  return false;
};
"""
_SHEET = f'<style onload="{escape(_ON_LOAD)}">{_RULES}</style>'

LABEL = {"description_width": "initial"}


class TextBox(ipywidgets.Textarea):
    """A text box that does not send what was typed back to the browser.

    The echo would double the traffic of a long paste. What it does send, as when the page is
    reloaded, has no lone surrogate, which Jupyter's messages cannot carry.
    """

    value = traitlets.Unicode().tag(
        sync=True, echo_update=False, to_json=lambda text, _: encodable(text)
    )


def text_box(text: str, label: str, rows: int) -> TextBox:
    """A labelled box of full width."""
    if not isinstance(text, str):
        raise CourseError(f"text must be a str, not {type(text).__name__}.")
    box = TextBox(
        value=encodable(text),
        description=label,
        rows=rows,
        style=LABEL,
        layout={"width": "auto"},
    )
    return box.add_class("ts-text")


class LineBox(ipywidgets.Text):
    """As `TextBox`, for one line."""

    value = traitlets.Unicode().tag(
        sync=True, echo_update=False, to_json=lambda text, _: encodable(text)
    )


def line_box(text: str, label: str, on_enter: Callable[[], None]) -> LineBox:
    """A labelled line that fills its row, and sends its text on Enter or when the focus leaves."""
    if not isinstance(text, str):
        raise CourseError(f"{label.lower()} must be a str, not {type(text).__name__}.")
    box = LineBox(value=encodable(text), description=label, style=LABEL, continuous_update=False)
    box.on_msg(lambda _, content, __: on_enter() if content.get("event") == "submit" else None)
    return box.add_class("ts-line")


class ButtonRow:
    """Buttons of which one is chosen. Unlike `ToggleButtons`, it tells equal labels apart."""

    def __init__(self, css_class: str, on_choose: Callable[[int], None]) -> None:
        self.widget = ipywidgets.HBox().add_class("ts-buttons").add_class(css_class)
        self._on_choose = on_choose
        # Buttons are reused: a new one would take the keyboard's focus away, and none is freed.
        self._made: list[ipywidgets.Button] = []
        self._shared = {"layout": ipywidgets.Layout(), "style": ipywidgets.ButtonStyle()}

    def _add(self) -> None:
        place, button = len(self._made), ipywidgets.Button(**self._shared)
        button.on_click(lambda _: self._on_choose(place))
        self._made.append(button)

    def show(self, labels: Sequence[str], chosen: int, tinted: Container[int] = ()) -> None:
        while len(self._made) < len(labels):
            self._add()
        for place, (button, label) in enumerate(zip(self._made, labels)):
            with button.hold_sync():
                button.description = label
                button.tooltip = f"{label} (chosen)" if place == chosen else label
                for name, on in (("ts-chosen", place == chosen), ("ts-tinted", place in tinted)):
                    (button.add_class if on else button.remove_class)(name)
        self.widget.children = self._made[: len(labels)]


def row(*controls: Any) -> ipywidgets.HBox:
    """Controls on one line, which wraps in a narrow window."""
    return ipywidgets.HBox(controls).add_class("ts-row")


def view() -> ipywidgets.HTML:
    """Where a widget draws."""
    return ipywidgets.HTML().add_class("ts-view")


def frame(css_class: str, *children: Any) -> ipywidgets.VBox:
    """A whole widget, which tests and style sheets find by `css_class`."""
    sheet = ipywidgets.HTML(_SHEET, layout={"display": "none"})
    return ipywidgets.VBox([*children, sheet]).add_class("ts-widget").add_class(css_class)
