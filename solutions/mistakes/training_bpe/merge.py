from course.types import Pair, Word
from solutions.mistakes import also_right, mistake


@also_right
def on_a_stack(word: Word, pair: Pair) -> Word:
    stack: list[bytes] = []
    for token in word:
        if stack and (stack[-1], token) == pair:
            stack[-1] += token
        else:
            stack.append(token)
    return tuple(stack)


@mistake(
    "It looks as if a token takes part in two merges, so the word grows: `1000` would come back "
    "as `10000`. After a merge, move past both tokens."
)
def overlapping_merge(word: Word, pair: Pair) -> Word:
    hits = {i for i in range(len(word)) if word[i : i + 2] == pair}
    kept = (i for i in range(len(word)) if i in hits or i - 1 not in hits)
    return tuple(b"".join(pair) if i in hits else word[i] for i in kept)


@mistake("The pair's second token is copied as well as joined. After a merge, move on by two.")
def second_token_kept(word: Word, pair: Pair) -> Word:
    return tuple(b"".join(pair) if word[i : i + 2] == pair else t for i, t in enumerate(word))


@mistake("Only the first occurrence is joined. Carry on to the end of the word.")
def first_occurrence_only(word: Word, pair: Pair) -> Word:
    for i in range(len(word)):
        if word[i : i + 2] == pair:
            return (*word[:i], b"".join(pair), *word[i + 2 :])
    return word


@mistake(
    "The last token is lost unless it is merged. A loop that stops at `len(word) - 1` "
    "never copies it."
)
def last_token_dropped(word: Word, pair: Pair) -> Word:
    merged = on_a_stack(word, pair)
    return merged[:-1] if merged[-1:] == word[-1:] else merged


@mistake("It looks as if you work from the right. In a|a|a, the left two join.")
def right_to_left(word: Word, pair: Pair) -> Word:
    flipped = on_a_stack(tuple(t[::-1] for t in word[::-1]), (pair[1][::-1], pair[0][::-1]))
    return tuple(token[::-1] for token in flipped[::-1])


@mistake(
    "It looks as if you compare the joined bytes. a|ab and aa|b spell the same, "
    "but are different pairs: compare token with token."
)
def compares_joined_bytes(word: Word, pair: Pair) -> Word:
    stack: list[bytes] = []
    for token in word:
        if stack and stack[-1] + token == b"".join(pair):
            stack[-1] += token
        else:
            stack.append(token)
    return tuple(stack)


@mistake("You look one token past the end of the word. Check that `i + 1` exists, or use a slice.")
def reads_past_the_end(word: Word, pair: Pair) -> Word:
    merged, i = [], 0
    while i < len(word):
        step = 2 if word[i] == pair[0] and word[i + 1] == pair[1] else 1
        merged.append(b"".join(word[i : i + step]))
        i += step
    return tuple(merged)


@mistake("The tokens are right, but a word is a tuple, since it has to serve as a dict key.")
def list_not_tuple(word: Word, pair: Pair) -> list[bytes]:
    return list(on_a_stack(word, pair))


@mistake("The last token has no right neighbour, and you ask for one. Copy it without comparing.")
def last_token_compared(word: Word, pair: Pair) -> Word:
    merged, i = [], 0
    while i < len(word):
        step = 2 if (word[i], word[i + 1]) == pair else 1
        merged.append(b"".join(word[i : i + step]))
        i += step
    return tuple(merged)
