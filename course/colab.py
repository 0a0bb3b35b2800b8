"""Google Colab: whether this is its kernel, and where the course's links lead from there."""

import os
import re
import sys
from html import escape, unescape

from course.links import HOME

SHELL = "google.colab._shell"  # the module of the class of Colab's IPython shell
SITE = "TOKEN_SCHOOL_SITE"  # set by a lesson's first cell: the site's address, or "" for none


def in_colab() -> bool:
    """Asking imports nothing. A notebook that only imports `google.colab` is not in Colab."""
    ipython = sys.modules.get("IPython")
    return type(ipython and ipython.get_ipython()).__module__ == SHELL


def on_site(target: str, site: str | None) -> str | None:
    """The page for a link to the home page or a lesson, if there is a site that has it."""
    if not site:
        return None
    if target == HOME:
        return f"{site}/index.html"
    return f"{site}/lessons/{target.replace('.ipynb', '.html', 1)}"


def with_site_links(markup: str) -> str:
    """Colab shows each output in a frame of its own, where a relative link leads nowhere."""

    def link(found: re.Match[str]) -> str:
        page = on_site(unescape(found[1]), os.environ.get(SITE))
        return f'<a href="{escape(page)}" target="_blank">{found[2]}</a>' if page else found[2]

    ours = rf'<a href="({re.escape(HOME)}|\d\d_\w+\.ipynb[^"]*)">(.*?)</a>'
    return re.sub(ours, link, markup, flags=re.DOTALL) if in_colab() else markup
