"""The pieces of HTML that the widgets share, styled inline so that a saved copy keeps its look."""

from collections.abc import Iterable, Sequence
from html import escape
from typing import Literal, NamedTuple

from course.pieces import MONOSPACE, RULE, is_fragment, visible

Tone = Literal["good", "bad", "note"]

LEGEND = (
    "· is a space, \\n a new line and \\t a tab. "
    "A dashed box holds part of a character, written as bytes such as \\xe6."
)
SIGNS: dict[Tone, str] = {"good": "✓", "bad": "✗", "note": "•"}
BLUE, ORANGE, GREY = "86,180,233", "230,159,0", "128,128,128"
_COLOURS: dict[Tone, str] = {"good": "0,158,115", "bad": "213,94,0", "note": GREY}


class Rendering(NamedTuple):
    """One view, as plain text and as HTML."""

    text: str
    markup: str


def encodable(text: str) -> str:
    """`text` with each lone surrogate, which UTF-8 cannot hold, as U+FFFD, as tiktoken reads it."""
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def counted(number: int, noun: str) -> str:
    """`1 token`, `1,200 tokens`."""
    return f"{number:,} {noun}{'s' * (number != 1)}"


def quiet(text: str) -> str:
    """A line of small print."""
    return f'<div style="margin:4px 0;font-size:12px;opacity:0.8">{escape(text)}</div>'


def heading(text: str) -> str:
    """The title of one part of a widget."""
    return f'<div style="margin:8px 0 4px;font-weight:bold">{escape(text)}</div>'


def callout(tone: Tone, text: str) -> str:
    """A message whose tone shows in its sign as well as its colour."""
    colour = _COLOURS[tone]
    return (
        f'<div class="ts-message ts-{tone}" style="margin:6px 0;padding:6px 10px;'
        f'border-left:4px solid rgb({colour});background-color:rgba({colour},0.12)">'
        f"<b>{SIGNS[tone]}</b> {escape(text)}</div>"
    )


def columns(cells: Sequence[str], narrowest: int) -> str:
    """Cells side by side, which wrap when there is less than `narrowest` pixels for each."""
    inner = "".join(
        f'<div style="display:inline-block;vertical-align:top;width:{96 // len(cells)}%;'
        f'min-width:{narrowest}px;flex:1">{cell}</div>'
        for cell in cells
    )
    return f'<div style="display:flex;flex-wrap:wrap;gap:10px">{inner}</div>'


def boxes(tokens: Iterable[bytes], marked: Iterable[int] = ()) -> str:
    """Plain token boxes. Those at the positions `marked` are tinted, bold and underlined."""
    chosen, drawn = set(marked), []
    for index, token in enumerate(tokens):
        style = f"border:1px dashed rgb({GREY})" if is_fragment(token) else f"border:{RULE}"
        if index in chosen:
            style += f";border-bottom:3px solid rgb({ORANGE});font-weight:bold"
            style += f";background-color:rgba({ORANGE},0.3)"
        drawn.append(
            f'<span style="display:inline-block;margin:1px;padding:0 4px;border-radius:3px;'
            f'{style}">{escape(visible(token))}</span>'
        )
    return f'<span dir="ltr" style="{MONOSPACE}">{"".join(drawn)}</span>'


def table(
    headings: Sequence[str], rows: Iterable[Sequence[str]], align: str, padding: str = "3px 10px"
) -> str:
    """A table of cells that are already HTML. `align` has an `l` or an `r` for each column."""

    def line(tag: str, cells: Sequence[str]) -> str:
        inner = "".join(
            f'<{tag} style="padding:{padding};text-align:{"right" if side == "r" else "left"};'
            f'border-bottom:1px solid rgba({GREY},0.25)">{cell}</{tag}>'
            for cell, side in zip(cells, align)
        )
        return f'<tr style="background-color:transparent">{inner}</tr>'

    head = f"<thead>{line('th', headings)}</thead>" if headings else ""
    body = "".join(line("td", row) for row in rows)
    style = "margin:0;border-collapse:collapse;font-size:13px;table-layout:auto"
    return f'<table style="{style}">{head}<tbody>{body}</tbody></table>'


def page(*parts: str) -> str:
    """A widget's whole view. Long tokens wrap instead of widening the page."""
    style = (
        "font-size:13px;line-height:1.5;overflow-wrap:anywhere;font-variant-numeric:tabular-nums"
    )
    return f'<div style="{style}">{"".join(parts)}</div>'
