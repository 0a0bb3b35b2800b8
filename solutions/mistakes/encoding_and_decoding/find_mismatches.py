from collections.abc import Callable, Sequence

from course.types import Ranks
from solutions.encoding_and_decoding import encode_piece
from solutions.mistakes import also_right, mistake
from solutions.mistakes.encoding_and_decoding._longest import longest_first

Found = dict[bytes, list[int]]


def _find(words: Sequence[bytes], ranks: Ranks, split: Callable[..., list[int]]) -> Found:
    return {word: ids for word in words if (ids := split(word, ranks)) != encode_piece(word, ranks)}


@also_right
def tries_every_length(words: Sequence[bytes], ranks: Ranks) -> Found:
    return _find(sorted(set(words)), ranks, longest_first)


@also_right
def searches_the_whole_table(words: Sequence[bytes], ranks: Ranks) -> Found:
    def split(word: bytes, ranks: Ranks) -> list[int]:
        if not word:
            return []
        token = max((token for token in ranks if word.startswith(token)), key=len)
        return [ranks[token], *split(word[len(token) :], ranks)]

    return _find(words, ranks, split)


@mistake(
    "You grow a token until it is unknown, and stop there. A longer one may still exist: "
    "`aaa` need not be a token for `aaaa` to be one. Try the longest first."
)
def stops_at_first_unknown_prefix(words: Sequence[bytes], ranks: Ranks) -> Found:
    def grow(word: bytes, ranks: Ranks) -> list[int]:
        tokens: list[bytes] = []
        for byte in word:
            if tokens and tokens[-1] + bytes([byte]) in ranks:
                tokens[-1] += bytes([byte])
            else:
                tokens.append(bytes([byte]))
        return [ranks[token] for token in tokens]

    return _find(words, ranks, grow)


@mistake("You compare the numbers of tokens. Two splits can be as long and still differ.")
def compares_lengths(words: Sequence[bytes], ranks: Ranks) -> Found:
    found = tries_every_length(words, ranks)
    return {word: ids for word, ids in found.items() if len(ids) != len(encode_piece(word, ranks))}


@mistake("The words are right, but you give BPE's ids for them. Give those of longest match.")
def gives_the_ids_of_bpe(words: Sequence[bytes], ranks: Ranks) -> Found:
    return {word: encode_piece(word, ranks) for word in tries_every_length(words, ranks)}


@mistake(
    "Every word is in your result. Keep one only if its list of ids is `!=` that of "
    "`encode_piece`. A list never equals a tuple, and `is not` is always true."
)
def keeps_every_word(words: Sequence[bytes], ranks: Ranks) -> Found:
    return {word: longest_first(word, ranks) for word in words}


@mistake("You stop at the first word that differs. Collect them all.")
def first_mismatch_only(words: Sequence[bytes], ranks: Ranks) -> Found:
    return dict(list(_find(words, ranks, longest_first).items())[:1])


@mistake("It looks as if you limit a token's length. GPT-2 has one of 64 hyphens.")
def length_is_limited(words: Sequence[bytes], ranks: Ranks) -> Found:
    return _find(words, ranks, lambda word, ranks: longest_first(word, ranks, most=32))
