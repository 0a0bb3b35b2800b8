import regex

from solutions.mistakes import also_right, mistake
from solutions.specials_and_streams import mark_spaces


@also_right
def word_by_word(text: str) -> str:
    return "".join("\u2581" + word for word in text.split(" ")) if text else text


@mistake("The marker in front is missing. It makes a first word look like any other.")
def no_first_marker(text: str) -> str:
    return text.replace(" ", "▁")


@mistake("The empty text gets a marker. It should stay empty.")
def empty_text_marked(text: str) -> str:
    return "▁" + text.replace(" ", "▁")


@mistake(
    "A text that begins with a space gets no marker in front, so `a` and ` a` come out the same. "
    "Always add one."
)
def first_marker_shared(text: str) -> str:
    return text.replace(" ", "▁") if text.startswith(" ") else mark_spaces(text)


@mistake(
    "It looks as if you use `split()`, which forgets how much white space there was, and which."
)
def white_space_collapsed(text: str) -> str:
    return "▁" + "▁".join(text.split()) if text else ""


@mistake(
    "Tabs and newlines become markers too, and would come back as spaces. Replace only spaces."
)
def all_white_space_marked(text: str) -> str:
    return mark_spaces(regex.sub(r"\s", " ", text))


@mistake('That is an underscore. The marker is another character, `"\\u2581"`.')
def underscore(text: str) -> str:
    return "_" + text.replace(" ", "_") if text else ""


@mistake('A text of white space alone is taken for empty. Only `""` gets no marker.')
def blank_text_dropped(text: str) -> str:
    return mark_spaces(text) if text.strip() else ""
