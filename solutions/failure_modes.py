"""Lesson 7: failure modes."""

import unicodedata
from collections import Counter
from collections.abc import Callable, Mapping, Sequence

import regex
from torch import Tensor
from torch.nn import functional as F

from course.release import PROBES, Audit, Candidate, Policy
from course.types import Pair, Ranks, Tokens


def spell_out(word: str) -> str:
    """Put one space before each letter of `word`, and change nothing else.

    A letter is any character together with the marks that follow it: accents, vowel signs and
    all else in Unicode's category M, which `regex` calls `\\p{M}`. Only marks join, so a flag
    emoji is two letters. `word` may be empty. It holds no white space, and begins with no mark.

    >>> spell_out("R2-D2")
    ' R 2 - D 2'
    >>> spell_out("ne\\u0301e") == " n e\\u0301 e"  # U+0301 is an accent on the e before it
    True
    """
    ### BEGIN SOLUTION
    return "".join(" " + letter for letter in regex.findall(r"\P{M}\p{M}*", word))
    ### END SOLUTION


def count_letter(word: str, letter: str) -> int:
    """How many of the letters of `word`, as `spell_out` separates them, are `letter`.

    Case makes no difference. Nor does the way that a letter is stored: é may be one character
    or two, and `unicodedata.normalize("NFC", text)` makes them alike. But é is not e.
    Letters with irregular capitals, such as ß and ς, are not tested.

    >>> count_letter("Strawberry", "R"), count_letter("Ne\\u0301e", "e")
    (3, 1)
    """
    ### BEGIN SOLUTION
    letters = spell_out(unicodedata.normalize("NFC", word)).casefold().split()
    return letters.count(unicodedata.normalize("NFC", letter).casefold())
    ### END SOLUTION


def digit_pattern(size: int) -> str:
    """A `regex` pattern whose matches cut each run of digits into groups of `size` from the right.

    The short group, if there is one, comes first. A digit is whatever `\\p{N}` matches, and the
    pattern matches nothing else, not even a space. It has no capturing groups. `size` >= 1.

    >>> regex.findall(digit_pattern(3), "1234567 or 1000.25")
    ['1', '234', '567', '1', '000', '25']
    """
    ### BEGIN SOLUTION
    return r"\p{N}{1,SIZE}(?=(?:\p{N}{SIZE})*(?!\p{N}))".replace("SIZE", str(size))
    ### END SOLUTION


def digit_policy(splits: Sequence[Sequence[str]]) -> str:
    """Name the one rule that all these numbers were cut by. Each split is one number's groups.

    Let n be the length of the longest group of all. Return the first of these that holds:

    "single"     n is 1
    "left"       in every split, each group but the last has n digits
    "right"      in every split, each group but the first has n digits
    "irregular"  otherwise, and when there are no splits

    >>> digit_policy([["1", "234"], ["56"], ["789", "012"]])
    'right'
    >>> digit_policy([["1", "234"], ["12", "35"]])
    'irregular'
    """
    ### BEGIN SOLUTION
    if not splits:
        return "irregular"
    size = max(len(group) for split in splits for group in split)
    if size == 1:
        return "single"
    if all(len(group) == size for split in splits for group in split[:-1]):
        return "left"
    if all(len(group) == size for split in splits for group in split[1:]):
        return "right"
    return "irregular"
    ### END SOLUTION


def token_premium(
    texts: Sequence[str], english: Sequence[str], encode: Callable[[str], list[int]]
) -> float:
    """The tokens in all of `texts`, divided by the tokens in all of `english`, unrounded.

    `texts[i]` is a translation of `english[i]`. Encode each by itself, exactly as it is. Raise
    ValueError if the two differ in length, or if the English has no tokens at all.

    >>> token_premium(["はい", "海"], ["yes", "ocean"], lambda text: list(text.encode()))
    1.125
    """
    ### BEGIN SOLUTION
    if len(texts) != len(english):
        raise ValueError(f"{len(texts)} texts cannot be translations of {len(english)}")
    baseline = sum(len(encode(text)) for text in english)
    if not baseline:
        raise ValueError("the English has no tokens")
    return sum(len(encode(text)) for text in texts) / baseline
    ### END SOLUTION


def extend_vocabulary(
    ranks: Ranks, specials: Mapping[str, int], merges: Sequence[Pair], count: int
) -> dict[bytes, int]:
    """A new table: `ranks` as it is, and the first `count` new tokens that `merges` make.

    A merge whose token is in the table already, old or just added, is passed over and does not
    count. There may be fewer than `count` new tokens. They are numbered in order, without gaps,
    from one past the largest id in `ranks` and `specials`. `ranks` is never empty.

    >>> old = {b"a": 0, b"b": 1, b"ab": 2}
    >>> extend_vocabulary(old, {"<end>": 5}, [(b"a", b"b"), (b"b", b"b"), (b"a", b"a")], 1)
    {b'a': 0, b'b': 1, b'ab': 2, b'bb': 6}
    """
    ### BEGIN SOLUTION
    made = dict.fromkeys(left + right for left, right in merges)
    new = [token for token in made if token not in ranks][:count]
    first = max([*ranks.values(), *specials.values()]) + 1
    return {**ranks, **{token: rank for rank, token in enumerate(new, first)}}
    ### END SOLUTION


def find_undertrained(weight: Tensor, unused_ids: Sequence[int], k: int) -> list[int]:
    """The `k` ids whose rows are closest, by cosine, to the mean of the rows of `unused_ids`.

    Closest first, and without the unused ids themselves; there are at least `k` others. The mean
    is of the rows as they are. `unused_ids` is not empty and has no repeats, and no row is zero.
    `weight` (V, d) may be on any device and may require a gradient. Ties may go either way.

    >>> import torch
    >>> weight = torch.tensor([[1.0, 0.0], [0.0, 1.0], [9.0, 9.0], [0.5, 0.1]])
    >>> find_undertrained(weight, [0], 2)
    [3, 2]
    """
    ### BEGIN SOLUTION
    centre = weight[list(unused_ids)].mean(dim=0)
    order = F.cosine_similarity(weight, centre).argsort(descending=True).tolist()
    known = set(unused_ids)
    return [token_id for token_id in order if token_id not in known][:k]
    ### END SOLUTION


def heal_prompt(ids: Sequence[int], tokens: Tokens) -> tuple[list[int], list[int]]:
    """Take the last token off a prompt. Return the ids that are left, and those allowed next.

    A token is allowed if its bytes begin with the bytes of the one taken off, which is therefore
    allowed too. List them in increasing order of id. After an empty prompt, all are allowed.

    >>> heal_prompt([0, 1], {0: b"of", 1: b" ", 2: b"US", 3: b" US"})
    ([0], [1, 3])
    """
    ### BEGIN SOLUTION
    prefix = tokens[ids[-1]] if ids else b""
    allowed = [token_id for token_id, token in tokens.items() if token.startswith(prefix)]
    return list(ids[:-1]), sorted(allowed)
    ### END SOLUTION


def release_audit(
    tokenizer: Candidate,
    files: Mapping[str, str],
    languages: Mapping[str, Sequence[str]],
    policy: Policy,
) -> Audit:
    """Audit `tokenizer` on `files`, which maps names to texts. A text may be empty; so may `files`.

    `languages` holds the same passages in several languages, "English" among them. Encode every
    text by itself, exactly as it is. Return an `Audit` with these fields, its sets as sets:

    tokens     each file's name, and its number of tokens
    cost       each file's name, and its cost at `policy.price` dollars a million tokens, unrounded
    lossy      the names of the texts, in `files` and in `PROBES`, that do not decode to themselves
    forgeable  the names of the special tokens whose id is among the ids of their own name
    digits     the `digit_policy` of `tokenizer.number_splits()`
    premiums   each language, English too, and its `token_premium`
    unused     the ids of the ordinary tokens of two bytes or more that occur in no file
    rare       the ids of those that occur, but fewer than `policy.rare_below` times in all
    reserved   the number of ids in `range(tokenizer.size)` that are no token, ordinary or special,
               plus the number of special tokens with "reserved" or "unused" in their name
    faults     a set of these words:
        "lossy", "forgeable"  if that set is not empty
        "digits"      if `digits` is "irregular"
        "starved"     if a premium is above `policy.max_premium`
        "absent"      if more than `policy.max_unused` tokens are unused, and the files together
                      hold at least `policy.evidence` times as many tokens as `tokenizer.tokens`
        "unreserved"  if nothing is reserved

    >>> from course.release import open_tokenizer
    >>> gpt2 = open_tokenizer("r50k_base")
    >>> audit = release_audit(gpt2, {"a.txt": "Call me"}, {"English": ["Hello"]}, Policy())
    >>> audit.tokens, sorted(audit.faults)
    ({'a.txt': 2}, ['digits', 'unreserved'])
    """
    ### BEGIN SOLUTION
    encode, specials = tokenizer.encode, tokenizer.specials
    ids = {name: encode(text) for name, text in files.items()}
    counts = Counter(token_id for file in ids.values() for token_id in file)
    merged = [token_id for token_id, token in tokenizer.tokens.items() if len(token) > 1]
    unused = {token_id for token_id in merged if not counts[token_id]}
    enough = counts.total() >= policy.evidence * len(tokenizer.tokens)

    lossy = {name for name, text in files.items() if tokenizer.decode(ids[name]) != text}
    lossy |= {name for name, text in PROBES.items() if tokenizer.decode(encode(text)) != text}
    forgeable = {name for name, token_id in specials.items() if token_id in encode(name)}
    digits = digit_policy(tokenizer.number_splits())
    english = languages["English"]
    premiums = {name: token_premium(texts, english, encode) for name, texts in languages.items()}
    gaps = tokenizer.size - len(tokenizer.tokens) - len(specials)
    reserved = gaps + sum("reserved" in name or "unused" in name for name in specials)

    found = {
        "lossy": bool(lossy),
        "forgeable": bool(forgeable),
        "digits": digits == "irregular",
        "starved": max(premiums.values()) > policy.max_premium,
        "absent": enough and len(unused) > policy.max_unused,
        "unreserved": not reserved,
    }
    return Audit(
        tokens={name: len(file) for name, file in ids.items()},
        cost={name: len(file) * policy.price / 1e6 for name, file in ids.items()},
        lossy=lossy,
        forgeable=forgeable,
        digits=digits,
        premiums=premiums,
        unused=unused,
        rare={token_id for token_id in merged if 0 < counts[token_id] < policy.rare_below},
        reserved=reserved,
        faults={fault for fault, present in found.items() if present},
    )
    ### END SOLUTION
