"""A feedback page as a notebook, a script, a PDF or an archive.

Canvas gives feedback the name of the student's upload, so it must open as that kind of file.
"""

import io
import json
import re
import tarfile
import textwrap
import warnings
import zipfile
from collections.abc import Mapping
from functools import lru_cache
from html import escape
from html.parser import HTMLParser
from xml.sax.saxutils import quoteattr

from course.presentation import printable
from course.views import NO_MATHS
from grader.classroom.intake import names

_TOKEN = "(token)"
_BLOCKS = {"br", "div", "tr", "li", "dt", "dd", "summary"}
_PARAGRAPHS = {"h1", "h2", "h3", "h4", "p", "pre", "table"}


def page_as(path: str, page_name: str, html: str) -> bytes:
    """The page as the kind of file that `path` names. In an archive it is called `page_name`."""
    name, page = path.lower(), html.encode(errors="replace")
    if name.endswith((".html", ".htm")):
        return page
    if tar := re.search(r"\.t(?:ar\.?)?(gz|bz|xz|(?<=tar))2?$", name):
        return _tarred(page_name, page, tar[1].replace("bz", "bz2"))
    if names.is_archive(name):  # a program that opens .rar or .7z goes by the content
        return zipped({page_name: page})
    body = _Body(page.decode())
    text = body.text
    if name.endswith((".ipynb", ".json")):
        return _notebook(body.html, text)
    if name.endswith(".pdf"):
        return _pdf(text)
    if name.endswith(".py"):
        text = "".join(f"# {line}".rstrip() + "\n" for line in text.splitlines())
    return text.encode()


def _notebook(fragment: str, text: str) -> bytes:
    """The page as a cell's output. In a Markdown cell, a student's words would become markup."""
    data = {"text/html": fragment, "text/plain": text}
    cell = {
        "cell_type": "code",
        "id": "feedback",
        "metadata": {"editable": False, "jupyter": {"source_hidden": True}},
        "source": "# Your feedback is below. Do not run this cell: that clears it.",
        "execution_count": None,
        "outputs": [{"output_type": "display_data", "metadata": {}, "data": data}],
    }
    # Without a kernel's name, JupyterLab opens with a question.
    metadata = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
    notebook = {"cells": [cell], "metadata": metadata, "nbformat": 4, "nbformat_minor": 5}
    return json.dumps(notebook, indent=1).encode()


def _pdf(text: str, lines_a_page: int = 60) -> bytes:
    from matplotlib.backends.backend_pdf import PdfPages  # slow to import, and seldom needed
    from matplotlib.figure import Figure

    lines = [part for line in text.splitlines() for part in textwrap.wrap(line, 88) or [""]]
    buffer = io.BytesIO()
    with warnings.catch_warnings(action="ignore"), PdfPages(buffer) as pdf:  # letters it lacks
        for start in range(0, len(lines), lines_a_page):
            sheet, shown = Figure((8.27, 11.69)), "\n".join(lines[start : start + lines_a_page])
            sheet.text(0.08, 0.94, shown, va="top", family="monospace", size=9, parse_math=False)
            pdf.savefig(sheet)
    return buffer.getvalue()


def zipped(files: Mapping[str, bytes]) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def _tarred(name: str, content: bytes, compression: str) -> bytes:
    buffer, member = io.BytesIO(), tarfile.TarInfo(name)
    member.size = len(content)
    with tarfile.open(fileobj=buffer, mode=f"w:{compression}") as archive:  # type: ignore[call-overload]
        archive.addfile(member, io.BytesIO(content))
    return buffer.getvalue()


class _Body(HTMLParser):
    """A page's body as plain text, and as HTML with the simple style rules moved into each tag.

    An untrusted notebook drops style sheets.
    """

    def __init__(self, page: str) -> None:
        super().__init__()
        self.html = self.text = ""
        self._open: list[tuple[str, set[str]]] = []  # each tag, and the selectors that fit it
        self._rules = _style_rules("".join(re.findall(r"<style>(.*?)</style>", page, re.DOTALL)))
        self.feed(re.sub(r"(?s)\A.*?<body[^>]*>|</body>.*", "", page))
        self.close()
        # Without a class, JupyterLab reads the text between two dollar signs as mathematics.
        self.html = f'<div class="{NO_MATHS}">{self.html}</div>'
        shown = printable(re.sub(r"[^\S\n\t]", " ", self.text), keep="\n\t")
        self.text = "".join(f"{line.rstrip()}\n" for line in shown.strip().splitlines())

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        values = {key: value or "" for key, value in attrs}
        classes = values.get("class", "").split()
        fits = {tag, *(f"{start}.{name}" for name in classes for start in ("", tag))}
        around = {selector for _, selectors in self._open for selector in selectors}
        styles = [s for path, s in self._rules if path[-1] in fits and around >= {*path[:-1]}]
        if style := ";".join(filter(None, [*styles, values.get("style")])):
            values["style"] = style
        self.html += f"<{tag}{''.join(f' {k}={quoteattr(v)}' for k, v in values.items())}>"
        self._part_text(tag)
        if tag == "span" and "inline-block" in style:  # a token: text needs bars for its edges
            fits.add(_TOKEN)
            self.text = self.text.removesuffix("|") + "|"
        if tag not in ("br", "hr", "img"):
            self._open.append((tag, fits))

    def handle_endtag(self, tag: str) -> None:
        if self._open and self._open[-1][0] == tag:
            _, fits = self._open.pop()
            self.html += f"</{tag}>"
            self._part_text(tag)
            if tag in ("td", "th") or ".worth" in fits:
                self.text += "  "
            elif _TOKEN in fits:
                self.text += "|"

    def handle_data(self, data: str) -> None:
        self.html += escape(data)
        if not any(tag in ("pre", "td") for tag, _ in self._open):
            data = re.sub(r"\s+", " ", data)
            data = data.lstrip() if self.text.endswith(("\n", " ")) else data
        self.text += data

    def _part_text(self, tag: str) -> None:
        gap = "\n\n" if tag in _PARAGRAPHS else "\n" if tag in _BLOCKS else ""
        while not self.text.endswith(gap):
            self.text += "\n"


@lru_cache(1)
def _style_rules(sheet: str) -> list[tuple[list[str], str]]:
    """Each selector's steps with its declarations. Those for one kind of screen are left out."""
    sheet = re.sub(r"(?s)/\*.*?\*/|@media[^{]*\{(?:[^{}]*\{[^{}]*\})*\s*\}", "", sheet)
    for name, value in re.findall(r"(--[\w-]+): *([^;}]+)", sheet):
        sheet = sheet.replace(f"var({name})", value)
    return [
        (selector.replace(">", " ").split(), " ".join(style.split()).strip(";"))
        for selectors, style in re.findall(r"([^{}]+)\{([^{}]*)\}", sheet)
        for selector in selectors.split(",")
    ]
