from collections.abc import Mapping, Sequence

import regex

from course.types import Ranks
from solutions.encoding_and_decoding import encode
from solutions.mistakes import also_right, mistake
from solutions.specials_and_streams import encode_special, render_chat

Messages = Sequence[tuple[str, str]]
Specials = Mapping[str, int]
_ROLES = {"system", "user", "assistant"}


def _checked(messages: Messages) -> Messages:
    if unknown := {role for role, _ in messages} - _ROLES:
        raise ValueError(unknown)
    return messages


@also_right
def by_trust(messages: Messages, ranks: Ranks, pattern: str, specials: Specials) -> list[int]:
    parts: list[tuple[str, set[str]]] = []
    for role, content in _checked(messages):
        parts += [(f"<{role}>", set(specials)), (content, set()), ("<end>", set(specials))]
    parts.append(("<assistant>", set(specials)))
    return [i for text, may in parts for i in encode_special(text, ranks, pattern, specials, may)]


@mistake(
    "A content that spells a marker becomes that marker, so a user can forge a turn. Do not encode "
    "the chat as one string: encode each content as ordinary text, and add the markers as ids."
)
def one_string(messages: Messages, ranks: Ranks, pattern: str, specials: Specials) -> list[int]:
    text = "".join(f"<{role}>{content}<end>" for role, content in _checked(messages))
    return encode_special(text + "<assistant>", ranks, pattern, specials, set(specials))


@mistake(
    "Only the user's content is treated as ordinary text. A reply or a system prompt can quote "
    "a user or a web page, so trust no content."
)
def other_roles_trusted(
    messages: Messages, ranks: Ranks, pattern: str, specials: Specials
) -> list[int]:
    ids = []
    for message in messages:
        render = render_chat if message[0] == "user" else one_string
        ids += render([message], ranks, pattern, specials)[:-1]
    return [*ids, specials["<assistant>"]]


@mistake(
    "It looks as if you delete the markers' names from the content. That changes what was said, "
    "and there is no need: as ordinary text they forge nothing."
)
def names_deleted(messages: Messages, ranks: Ranks, pattern: str, specials: Specials) -> list[int]:
    names = "|".join(map(regex.escape, specials))
    cleaned = [(role, regex.sub(names, "", content)) for role, content in messages]
    return render_chat(cleaned, ranks, pattern, specials)


@mistake(
    "You refuse a content that spells a marker. People do write about markers, and as ordinary "
    "text they forge nothing: encode it like any other."
)
def names_refused(messages: Messages, ranks: Ranks, pattern: str, specials: Specials) -> list[int]:
    if any(name in content for _, content in messages for name in specials):
        raise ValueError("a marker in the content")
    return render_chat(messages, ranks, pattern, specials)


def _unchecked(messages: Messages, ranks: Ranks, pattern: str, specials: Specials) -> list[int]:
    ids = []
    for role, content in messages:
        ids += [specials[f"<{role}>"], *encode(content, ranks, pattern), specials["<end>"]]
    return [*ids, specials["<assistant>"]]


@mistake(
    "The role is not checked, so the role `end` writes an `<end>`. "
    "Raise ValueError for any but the three."
)
def role_unchecked(messages: Messages, ranks: Ranks, pattern: str, specials: Specials) -> list[int]:
    return _unchecked(messages, ranks, pattern, specials)


@mistake(
    "It looks as if you accept any role that has a token in `specials`, as `end` does. "
    "Compare it with the three roles."
)
def any_special_is_a_role(
    messages: Messages, ranks: Ranks, pattern: str, specials: Specials
) -> list[int]:
    if any(f"<{role}>" not in specials for role, _ in messages):
        raise ValueError("no such role")
    return _unchecked(messages, ranks, pattern, specials)


@mistake("The closing `<assistant>` is missing. It is what tells the model to reply.")
def no_cue_to_reply(
    messages: Messages, ranks: Ranks, pattern: str, specials: Specials
) -> list[int]:
    return render_chat(messages, ranks, pattern, specials)[:-1]


@mistake("White space at the ends of a content is lost. Keep the content exactly.")
def content_stripped(
    messages: Messages, ranks: Ranks, pattern: str, specials: Specials
) -> list[int]:
    return render_chat([(role, text.strip()) for role, text in messages], ranks, pattern, specials)


@mistake("Your markers are spelled out in ordinary tokens. Take their ids from `specials`.")
def markers_as_text(
    messages: Messages, ranks: Ranks, pattern: str, specials: Specials
) -> list[int]:
    text = "".join(f"<{role}>{content}<end>" for role, content in _checked(messages))
    return encode(text + "<assistant>", ranks, pattern)


@mistake(
    "The system's content is trusted, so a marker that it spells becomes real. It may quote a "
    "user or a web page: encode every content as ordinary text."
)
def system_trusted(messages: Messages, ranks: Ranks, pattern: str, specials: Specials) -> list[int]:
    ids = []
    for message in messages:
        render = one_string if message[0] == "system" else render_chat
        ids += render([message], ranks, pattern, specials)[:-1]
    return [*ids, specials["<assistant>"]]


@mistake("A message with no content is skipped. It is still a turn, and gets its two markers.")
def empty_turn_skipped(
    messages: Messages, ranks: Ranks, pattern: str, specials: Specials
) -> list[int]:
    return render_chat([message for message in messages if message[1]], ranks, pattern, specials)
