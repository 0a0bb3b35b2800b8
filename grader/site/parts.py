"""The site's own pieces of HTML, which are macros in `templates/parts.html`."""

from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

TEMPLATES = Environment(
    loader=FileSystemLoader(Path(__file__).with_name("templates")),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)


def part(name: str, **values: object) -> str:
    return str(getattr(TEMPLATES.get_template("parts.html").module, name)(**values))
