"""Handing a tokenizer saved in lesson 3 to the real tiktoken and Hugging Face `tokenizers`."""

import json
import os
import re
from pathlib import Path
from typing import TYPE_CHECKING

from course.errors import CourseError
from course.files import read_bytes, write_whole
from course.types import Ranks

if TYPE_CHECKING:
    import tiktoken
    import tokenizers

VERSION = 1
RANKS_FILE = "ranks.tiktoken"
CONFIG_FILE = "config.json"

# Hugging Face keeps tokens as text, so the bytes that do not print borrow characters from 256 up.
_UNPRINTABLE = [byte for byte in range(256) if not chr(byte).isprintable() or byte == 32]
_SPELLING = {byte: 256 + at for at, byte in enumerate(_UNPRINTABLE)}
_POSSESSIVE_COUNT = re.compile(r"(\\.)|(\{\d+(?:,\d*)?\})\+")


def spell(token: bytes) -> str:
    """A token as Hugging Face writes it: ` the` is `Ġthe`."""
    return token.decode("latin-1").translate(_SPELLING)


def read_ranks(path: Path) -> dict[bytes, int]:
    """The table that tiktoken's own loader reads from a file, as the file is now."""
    from tiktoken.load import load_tiktoken_bpe

    # The loader keeps a copy of each path that it has read, and never looks at the file again.
    cache = os.environ.get("TIKTOKEN_CACHE_DIR")
    os.environ["TIKTOKEN_CACHE_DIR"] = ""
    try:
        return load_tiktoken_bpe(str(path))
    except (OSError, ValueError) as error:
        raise CourseError(f"tiktoken cannot read {path}: {error}") from error
    finally:
        if cache is None:
            del os.environ["TIKTOKEN_CACHE_DIR"]
        else:
            os.environ["TIKTOKEN_CACHE_DIR"] = cache


def _read(folder: Path) -> tuple[dict[bytes, int], str]:
    path = folder / CONFIG_FILE
    try:
        config = json.loads(read_bytes(path))
    except ValueError as error:
        raise CourseError(f"{path} is not JSON: {error}") from error
    if not isinstance(config, dict) or config.get("version") != VERSION:
        raise CourseError(f'{path} should be a JSON object whose "version" is {VERSION}.')
    if not isinstance(config.get("pattern"), str):
        raise CourseError(f'{path} has no "pattern".')
    ranks = read_ranks(folder / RANKS_FILE)
    # tiktoken would panic on either fault, and Hugging Face would lose text in silence.
    if missing := [byte for byte in range(256) if bytes([byte]) not in ranks]:
        raise CourseError(f"{folder / RANKS_FILE} has no token for the byte 0x{missing[0]:02x}.")
    if len({rank for rank in ranks.values() if 0 <= rank < 2**32 - 1}) < len(ranks):
        raise CourseError(f"{folder / RANKS_FILE} has an id that is repeated or out of range.")
    return ranks, config["pattern"]


def open_in_tiktoken(folder: Path | str) -> "tiktoken.Encoding":
    """The saved tokenizer as a `tiktoken.Encoding`, named after its folder."""
    import tiktoken

    folder = Path(folder)
    ranks, pattern = _read(folder)
    try:
        return tiktoken.Encoding(
            folder.name, pat_str=pattern, mergeable_ranks=ranks, special_tokens={}
        )
    except ValueError as error:
        raise CourseError(f"tiktoken cannot use the pattern {pattern!r}: {error}") from error


def _merges(ranks: Ranks) -> list[tuple[str, str]]:
    """Every way to make each token of two others, in rank order: tiktoken allows them all."""
    return [
        (spell(token[:cut]), spell(token[cut:]))
        for token in sorted(ranks, key=ranks.__getitem__)
        for cut in range(1, len(token))
        if token[:cut] in ranks and token[cut:] in ranks
    ]


def open_in_hugging_face(folder: Path | str) -> "tokenizers.Tokenizer":
    """Write Hugging Face's `tokenizer.json` beside the saved files, and load that."""
    from tokenizers import Regex, Tokenizer, decoders, models, pre_tokenizers

    folder = Path(folder)
    ranks, pattern = _read(folder)
    try:
        # Its engine reads `{1,3}+` as "one to three, any number of times".
        cut = Regex(_POSSESSIVE_COUNT.sub(lambda match: match[1] or match[2], pattern))
    except Exception as error:  # the library raises nothing narrower
        raise CourseError(f"Hugging Face cannot use the pattern {pattern!r}: {error}") from error
    vocabulary = {spell(token): rank for token, rank in ranks.items()}
    tokenizer = Tokenizer(models.BPE(vocabulary, _merges(ranks), ignore_merges=True))
    tokenizer.pre_tokenizer = pre_tokenizers.Sequence(
        [
            pre_tokenizers.Split(cut, "removed", invert=True),
            pre_tokenizers.ByteLevel(add_prefix_space=False, use_regex=False),
        ]
    )
    tokenizer.decoder = decoders.ByteLevel()
    write_whole(folder / "tokenizer.json", tokenizer.to_str())
    return Tokenizer.from_file(str(folder / "tokenizer.json"))
