"""Finding a built site's broken links, and whatever it would load from elsewhere."""

import posixpath
import re
from html.parser import HTMLParser
from pathlib import Path
from urllib.parse import unquote, urlsplit

_IN_STYLES = re.compile(r"""(?:url\(\s*|@import\s+(?=["']))["']?([^"')\s;]+)""")
_EMBEDDED = re.compile(r"""url\(\s*(["']?)data:.*?\1\s*\)""")


def _loaded_by(styles: str) -> list[str]:
    return _IN_STYLES.findall(_EMBEDDED.sub("", styles))


class _Page(HTMLParser):
    """The anchors of a page or a style sheet, what it links to, and what it loads."""

    def __init__(self, path: Path) -> None:
        super().__init__()
        self.anchors: set[str] = set()
        self.links: list[str] = []
        self.loads: list[str] = []
        if path.suffix == ".css":
            self.loads = _loaded_by(path.read_text(encoding="utf-8"))
        else:
            self.feed(path.read_text(encoding="utf-8"))

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        for name, value in ((name, value) for name, value in attrs if value):
            if name == "id":
                self.anchors.add(value)
            elif (tag, name) in (("a", "href"), ("form", "action")):
                self.links.append(value)
            elif name in ("href", "src", "srcset", "poster", "data"):
                self.loads.append(value)
            elif name == "style":
                self.loads += _loaded_by(value)

    def handle_data(self, data: str) -> None:
        if self.cdata_elem == "style":
            self.loads += _loaded_by(data)


def faults(site: Path) -> list[str]:
    """One line for each. Links to other sites are allowed, and are not followed."""
    # Names are compared as text, since a server minds their case and this disk may not.
    files = {path.relative_to(site).as_posix() for path in site.rglob("*") if path.is_file()}
    pages = {name: _Page(site / name) for name in files if name.endswith((".html", ".css"))}
    found = set()
    for name, page in pages.items():
        for address in {*page.links, *page.loads}:
            parts = urlsplit(address)
            if parts.scheme or parts.netloc:
                if address in page.loads and parts.scheme != "data":
                    found.add(f"{name} loads {address} from elsewhere")
                continue
            path = posixpath.join(posixpath.dirname(name), unquote(parts.path))
            target = posixpath.normpath(path) if parts.path else name
            anchor = unquote(parts.fragment)
            if target not in files:
                found.add(f"{name} refers to {address}, which does not exist")
            elif anchor and target in pages and anchor not in pages[target].anchors:
                found.add(f"{name} links to {address}, but that page has no such heading")
    return sorted(found)
