"""Handing a saved tokenizer to the real tiktoken and Hugging Face `tokenizers`.

Lesson 3 saves `config.json` and `ranks.tiktoken`. Project 9's files have other names, since a model
has a `config.json` of its own. Where a folder holds both, project 9's are read.
"""

import json
import os
import re
from pathlib import Path
from typing import TYPE_CHECKING, Any

from course.errors import CourseError
from course.files import read_bytes, write_whole
from course.stored import NewerFormat, read_stored
from course.types import Ranks

if TYPE_CHECKING:
    import tiktoken
    import tokenizers

VERSION = 1
RANKS_FILE = "ranks.tiktoken"
CONFIG_FILE = "config.json"
SHIPPED_VERSION = 1
SHIPPED_RANKS_FILE = "tokenizer.tiktoken"
SHIPPED_CONFIG_FILE = "token_school.json"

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


def read_config(path: Path, version: int) -> dict[str, Any]:
    """The settings of a saved tokenizer, in either format."""
    try:
        config = read_stored(read_bytes(path), path, version)
    except (json.JSONDecodeError, UnicodeDecodeError) as error:
        raise CourseError(f"{path} is not JSON: {error}") from error
    except (ValueError, NewerFormat) as error:  # a learner's own code may have written any number
        raise CourseError(
            f'{path} should be a JSON object whose "version" is {version}.'
        ) from error
    if not isinstance(config.get("pattern"), str):
        raise CourseError(f'{path} has no "pattern".')
    return config


def _read(folder: Path) -> tuple[dict[bytes, int], str, dict[str, int]]:
    """The ranks, the pattern and the special tokens."""
    if (path := folder / SHIPPED_CONFIG_FILE).exists():
        config, file = read_config(path, SHIPPED_VERSION), folder / SHIPPED_RANKS_FILE
        specials = config.get("specials")
        if not isinstance(specials, dict) or any(type(i) is not int for i in specials.values()):
            raise CourseError(f'{path} should have "specials", from each name to its id.')
    else:
        config, file, specials = read_config(folder / CONFIG_FILE, VERSION), folder / RANKS_FILE, {}
    ranks = read_ranks(file)
    # tiktoken would panic on either fault, and Hugging Face would lose text in silence.
    if missing := [byte for byte in range(256) if bytes([byte]) not in ranks]:
        raise CourseError(f"{file} has no token for the byte 0x{missing[0]:02x}.")
    ids = [*ranks.values(), *specials.values()]
    if len({index for index in ids if 0 <= index < 2**32 - 1}) < len(ids):
        raise CourseError(f"{file} has an id that is repeated or out of range.")
    return ranks, config["pattern"], specials


def in_tiktoken(
    name: str, ranks: Ranks, pattern: str, specials: dict[str, int]
) -> "tiktoken.Encoding":
    """A `tiktoken.Encoding` of these parts."""
    import tiktoken

    try:
        return tiktoken.Encoding(
            name, pat_str=pattern, mergeable_ranks=dict(ranks), special_tokens=specials
        )
    except ValueError as error:
        raise CourseError(f"tiktoken cannot use the pattern {pattern!r}: {error}") from error


def open_in_tiktoken(folder: Path | str) -> "tiktoken.Encoding":
    """The saved tokenizer as a `tiktoken.Encoding`, named after its folder."""
    return in_tiktoken(Path(folder).name, *_read(Path(folder)))


def _merges(ranks: Ranks) -> list[tuple[str, str]]:
    """Every way to make each token of two others, in rank order: tiktoken allows them all."""
    return [
        (spell(token[:cut]), spell(token[cut:]))
        for token in sorted(ranks, key=ranks.__getitem__)
        for cut in range(1, len(token))
        if token[:cut] in ranks and token[cut:] in ranks
    ]


def in_hugging_face(ranks: Ranks, pattern: str) -> "tokenizers.Tokenizer":
    """A `tokenizers.Tokenizer` of these parts."""
    from tokenizers import Regex, Tokenizer, decoders, models, pre_tokenizers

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
    return tokenizer


def open_in_hugging_face(folder: Path | str) -> "tokenizers.Tokenizer":
    """Load Hugging Face's `tokenizer.json`. Beside lesson 3's files, it is written first."""
    from tokenizers import Tokenizer

    path = Path(folder) / "tokenizer.json"
    ranks, pattern, _ = _read(path.parent)
    if not path.with_name(SHIPPED_CONFIG_FILE).exists():
        write_whole(path, in_hugging_face(ranks, pattern).to_str())
    try:
        return Tokenizer.from_file(str(path))
    except Exception as error:  # the library raises nothing narrower
        raise CourseError(f"Hugging Face cannot read {path}: {error}") from error
