"""How the course words and draws things, wherever it shows them.

The look of every output is written in `presentation.css`, beside this file.
"""

import re
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import Literal

Tint = Literal["blue", "orange", "green", "pink", "yellow", "red", "grey"]


def _read_rules() -> dict[str, str]:
    """Each selector's declarations, without the comments and the spare spaces."""
    sheet = Path(__file__).with_suffix(".css").read_text(encoding="utf-8")
    sheet = re.sub(r"/\*.*?\*/", "", sheet, flags=re.DOTALL)
    return {
        selector.strip(): re.sub(r"([:;,])\s+", r"\1", declarations.strip())
        for selector, declarations in re.findall(r"([^{}]+)\{([^{}]*)\}", sheet)
    }


RULES = _read_rules()


@lru_cache(maxsize=512)  # a row of tokens asks for the same few styles hundreds of times
def style(*classes: str, **values: str) -> str:
    """A style attribute with the declarations of `classes`. Where two disagree, the later wins.

    An untrusted notebook drops style sheets but keeps this attribute. `values` adds declarations
    that are data, such as a bar's `width="40%"`.
    """
    written = "".join(RULES[f".{name}"] for name in classes)
    declarations = dict(re.findall(r"([^:]+):([^;]+);", written))
    declarations |= {key.replace("_", "-"): value for key, value in values.items()}
    tint = declarations.pop("--tint", "")
    text = ";".join(f"{key}:{value}" for key, value in declarations.items())
    return f'style="{text.replace("var(--tint)", tint)}"'


def rules_under(css_class: str) -> str:
    """The rules for a live widget with this class, for a `<style>` element inside the widget."""
    return "".join(
        f"{selector}{{{declarations}}}"
        for selector, declarations in RULES.items()
        if selector.split()[0] == f".{css_class}"
    )


def panel(*parts: str, tint: Tint = "blue", css_class: str = "ts-panel") -> str:
    """A tinted box around some HTML."""
    return f'<div class="{css_class}" {style("panel", tint)}>{"".join(parts)}</div>'


def counted(number: float, noun: str) -> str:
    """Such as "1 token" and "2,048 tokens"."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def listed(names: Sequence[str], most: int = 10) -> str:
    """Such as "a, b" and "a, b and 3 more"."""
    more = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(names[:most]) + more


def printable(text: str, keep: str = "") -> str:
    """`text` with an escape for each character that a terminal would obey or UTF-8 cannot hold.

    The characters in `keep`, such as a line break, stay as they are.
    """
    return "".join(c if c.isprintable() or c in keep else ascii(c)[1:-1] for c in text)
