"""The ipywidgets parts that the widgets share."""

from typing import Any

import ipywidgets
import traitlets

from course.errors import CourseError
from course.widgets.markup import encodable

_SHEET = """<style>
.ts-widget{padding:10px 12px;border:1px solid rgba(128,128,128,.35);border-radius:6px}
.ts-widget .widget-html-content{min-width:0}
.ts-widget .ts-row{flex-wrap:wrap;align-items:center;gap:2px 14px}
.ts-widget .widget-label{text-align:left}
.ts-widget textarea{font-family:var(--jp-code-font-family,monospace);resize:vertical}
.ts-widget :focus-visible{outline:2px solid var(--jp-brand-color1,#1976d2)!important;
  outline-offset:-1px}
.ts-widget .noUi-handle:focus-visible{outline-offset:2px}
.ts-widget .jupyter-button{border:1px solid rgba(128,128,128,.55);border-radius:3px}
</style>"""

LABEL = {"description_width": "initial"}


class TextBox(ipywidgets.Textarea):
    """A text box that does not send what was typed back to the browser.

    The echo would double the traffic of a long paste, and fails on a lone surrogate.
    """

    value = traitlets.Unicode().tag(sync=True, echo_update=False)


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
