"""A Sphinx extension that makes links work which were written for GitHub and for Jupyter.

A page of the site has the path of its source in the project. A link to any other file or folder
of the project leads to a page that shows it.
"""

import html
import posixpath
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from typing import Any
from urllib.parse import unquote, urlsplit

from docutils import nodes
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import TextLexer, get_lexer_for_filename
from pygments.util import ClassNotFound
from sphinx.application import Sphinx

from course.links import HOME, anchor
from course.syllabus import ROOT

_LINK = re.compile(r'(<a (?![^>]*\bdownload\b)[^>]*?href=")([^"]*)')


def _add_anchors(app: Sphinx, document: nodes.document) -> None:
    """Sphinx's own anchor stays the first: its search cannot handle Jupyter's colons."""
    sections = list(document.findall(nodes.section))
    taken = {name for section in sections for name in section["ids"]}
    for section in sections:
        title = section[0].astext()
        if app.env.docname.startswith("lessons/"):
            name = unquote(anchor(title)).removeprefix("#")
        else:
            name = re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-")
        if name not in taken:
            taken.add(name)
            section["ids"].append(name)


def _listing(path: str) -> str | None:
    """A text file of the project, or the names in a folder, as HTML."""
    source = ROOT / path
    if not source.resolve().is_relative_to(ROOT):
        return None
    lexer = TextLexer()
    with suppress(ClassNotFound):
        lexer = get_lexer_for_filename(source.name)
    with suppress(OSError, UnicodeDecodeError):
        if source.is_dir():
            text = "\n".join(sorted(each.name for each in source.glob("[!._]*")))
        else:
            text = source.read_text(encoding="utf-8")
        code = highlight(text, lexer, HtmlFormatter())
        return f'<h1>{html.escape(path)}</h1><div class="highlight-default">{code}</div>'
    return None


def _page_for(app: Sphinx, path: str, listings: dict[str, dict[str, str]]) -> str | None:
    if posixpath.basename(path) == HOME or path == "lessons":
        return "index"
    name = re.sub(r"^solutions/(?=.*\.ipynb$)", "lessons/", path)
    if (name := re.sub(r"\.(md|ipynb)$", "", name)) in app.env.found_docs:
        return name
    if not (body := _listing(path)):
        return None
    # GitHub Pages leaves out what begins with a dot.
    name = "source/" + path.lstrip(".").replace("/", "-")
    listings[name] = {"title": html.escape(path), "body": body}
    return name


def _resolve_links(
    listings: dict[str, dict[str, str]],
    app: Sphinx,
    page: str,
    _template: str,
    context: dict[str, Any],
    document: nodes.document | None,
) -> None:
    def resolved(link: re.Match[str]) -> str:
        parts = urlsplit(html.unescape(link[2]))
        if parts.scheme or parts.netloc or not parts.path:
            return link[0]
        path = posixpath.normpath(posixpath.join(posixpath.dirname(page), unquote(parts.path)))
        if not (target := _page_for(app, path, listings)):
            return link[0]  # if it leads nowhere, the check of the whole site says so
        fragment = f"#{parts.fragment}" if parts.fragment and target not in listings else ""
        return link[1] + html.escape(context["pathto"](target).removesuffix("#") + fragment or "#")

    if document is not None:
        context["body"] = _LINK.sub(resolved, context["body"])


def setup(app: Sphinx) -> None:
    listings: dict[str, dict[str, str]] = {}

    def listing_pages(_app: Sphinx) -> Iterator[tuple[str, dict[str, str], str]]:
        return ((name, context, "page.html") for name, context in listings.items())

    app.connect("doctree-read", _add_anchors)
    app.connect("html-page-context", partial(_resolve_links, listings))
    app.connect("html-collect-pages", listing_pages)
