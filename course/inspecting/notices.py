"""Warnings: what is billed, or left out, that the user may not expect."""

import re
import unicodedata
from collections import Counter
from dataclasses import dataclass

from course.presentation import listed

_JSON_ESCAPE = re.compile(r'\\(?:u[0-9a-fA-F]{4}|["\\/bfnrt])')
_UNICODE_ESCAPE = re.compile(r"\\u[0-9a-fA-F]{4}")
_DOUBLED_QUOTE = re.compile(r'[^,;\t|\r\n]""|""[^,;\t|\r\n]')

# In the order in which they are shown.
_MESSAGES = {
    "escapes": (
        'Escapes such as \\u0915, \\n or "" are billed as they are written, and not as the text '
        "that they stand for: {count} in {files}. {advice}"
    ),
    "markup": "Field names, punctuation and all other fields are billed too in {files}. {advice}",
    "approximate": (
        "A SentencePiece Unigram .model took a text of over 5 MB in parts. Its count may differ "
        "from the library's for the whole text by a few tokens in a million: {files}."
    ),
    "whole": "Billed whole, as plain text with no fields: {files}.",
    "no_text": "Records with no text in the field (missing, null or a number): {count} in {files}.",
    "unbilled": "Inside the field, these are not billed: {names}. Add any with another --field.",
    "short_rows": "Rows with fewer cells than the header may be cut short: {count} in {files}.",
    "titles": "Rows above the header are not billed: {count} in {files}.",
    "surrogates": "Lone surrogates, such as half an emoji, count as U+FFFD: {count} in {files}.",
    "fallback": "Not Unicode, so read in the encoding given with --fallback: {files}.",
    "returns": "Carriage returns, as in Windows line ends, are billed too: {count} in {files}.",
    "decomposed": "Accents stored apart from their letters can cost more: {count} in {files}.",
    "no_break": "No-break spaces look like spaces, and can cost more: {count} in {files}.",
    "trailing": "Spaces at the ends of lines are billed too: {count} in {files}.",
    "empty": "There is no text in {files}.",
}


@dataclass(frozen=True)
class Notice:
    kind: str
    message: str
    files: list[str]


def note_text(block: str, layout: str | None, found: Counter[str]) -> None:
    """`layout` is the file's, if the block is a raw part of it and not a field's text."""
    if layout == "table":
        found["escapes"] += len(_DOUBLED_QUOTE.findall(block))
    if layout in ("json", "json lines"):
        found["escapes"] += len(_JSON_ESCAPE.findall(block))
    # Source code has a few. Text that was dumped as JSON once too often is made of them.
    elif "\\u" in block and 100 * (count := len(_UNICODE_ESCAPE.findall(block))) > len(block):
        found["escapes"] += count
    if layout == "text" and (" \n" in block or " \r" in block):
        found["trailing"] += block.count(" \n") + block.count(" \r")
    for kind, char in (("returns", "\r"), ("no_break", "\u00a0")):
        if char in block:
            found[kind] += block.count(char)
    if not block.isascii():
        found["decomposed"] += max(0, len(block) - len(unicodedata.normalize("NFC", block)))


def write_notices(by_file: dict[str, dict[str, int]], names: str) -> list[Notice]:
    """One warning of each kind, for all the files that have it."""
    notices = []
    for kind, message in _MESSAGES.items():
        files = [name for name, found in by_file.items() if found.get(kind)]
        if kind == "markup":  # the warning about escapes gives the same advice
            files = [name for name in files if not by_file[name].get("escapes")]
        if files:
            has_fields = names and any("markup" in by_file[name] for name in files)
            advice = f"To bill only the text, choose a field with --field: {names}."
            advice = advice if has_fields else ""
            count = f"{sum(by_file[name][kind] for name in files):,}"
            said = message.format(count=count, files=listed(files, 3), advice=advice, names=names)
            notices.append(Notice(kind, said.strip(), files))
    return notices
