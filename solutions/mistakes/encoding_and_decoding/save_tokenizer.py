import binascii
import json
from base64 import b64encode, encodebytes, urlsafe_b64encode
from collections.abc import Iterable
from pathlib import Path

from course.types import Ranks
from solutions.encoding_and_decoding import save_tokenizer
from solutions.mistakes import also_right, mistake


def _write(folder: Path, pattern: str, lines: Iterable[str]) -> None:
    config = {"pattern": pattern, "version": 1, "name": "mine"}
    with (folder / "config.json").open("w", encoding="utf-8") as file:
        json.dump(config, file, indent=2, ensure_ascii=False)
    (folder / "ranks.tiktoken").write_text("\n".join(lines), encoding="utf-8", newline="\r\n")


@also_right
def sorted_with_windows_line_ends(folder: Path, ranks: Ranks, pattern: str) -> None:
    lines = (f"{binascii.b2a_base64(t).decode().strip()} {ranks[t]}" for t in sorted(ranks))
    _write(folder, pattern, lines)


@mistake("`b64encode` returns bytes, which an f-string writes as `b'...'`. Decode them first.")
def bytes_in_an_f_string(folder: Path, ranks: Ranks, pattern: str) -> None:
    _write(folder, pattern, (f"{b64encode(token)!r} {rank}" for token, rank in ranks.items()))


@mistake("You number the lines yourself. Write the id that `ranks` gives each token.")
def ids_renumbered(folder: Path, ranks: Ranks, pattern: str) -> None:
    save_tokenizer(folder, {token: at for at, token in enumerate(ranks)}, pattern)


@mistake("That is the URL-safe kind of base64, with `-` and `_`. Use `b64encode`.")
def url_safe_alphabet(folder: Path, ranks: Ranks, pattern: str) -> None:
    _write(folder, pattern, (f"{urlsafe_b64encode(t).decode()} {r}" for t, r in ranks.items()))


@mistake('The lines of an earlier save are still there. Open the file with "w", not "a".')
def appends(folder: Path, ranks: Ranks, pattern: str) -> None:
    path = folder / "ranks.tiktoken"
    old = path.read_bytes() if path.exists() else b""
    save_tokenizer(folder, ranks, pattern)
    path.write_bytes(old + path.read_bytes())


@mistake("A pattern is full of backslashes, which JSON needs escaped. Let `json.dumps` write it.")
def json_by_hand(folder: Path, ranks: Ranks, pattern: str) -> None:
    save_tokenizer(folder, ranks, pattern)
    (folder / "config.json").write_bytes(f'{{"version": 1, "pattern": "{pattern}"}}'.encode())


@mistake("No `config.json` is written into `folder`. Check the file's name, and its path.")
def config_not_saved(folder: Path, ranks: Ranks, pattern: str) -> None:
    save_tokenizer(folder, ranks, pattern)
    (folder / "config.json").unlink()


@mistake("`encodebytes` breaks a long token over several lines. Use `b64encode`.")
def long_token_wrapped(folder: Path, ranks: Ranks, pattern: str) -> None:
    lines = (f"{encodebytes(t).decode().strip()} {r}\n" for t, r in ranks.items())
    save_tokenizer(folder, ranks, pattern)
    (folder / "ranks.tiktoken").write_bytes("".join(lines).encode())
