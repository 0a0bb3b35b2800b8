from solutions.mistakes import also_right, mistake


def _sized(pattern: str, size: int) -> str:
    return pattern.replace("#", str(size))


@also_right
def lazy_until_whole_groups_remain(size: int) -> str:
    group = r"\pN" * size
    return rf"\pN+?(?=(?:{group})*+(?:\PN|\Z))"


@mistake(
    "Your groups are counted from the left, as cl100k's are, so the short one comes last. "
    "Look ahead to see how many digits remain."
)
def from_the_left(size: int) -> str:
    return _sized(r"\p{N}{1,#}", size)


@mistake("The groups always have three digits. Build the pattern from `size`.")
def always_three(size: int) -> str:
    return lazy_until_whole_groups_remain(3)


@mistake(
    "It looks as if your look-ahead ends in `$`, so only a number at the end of the text is "
    "matched. A run ends wherever no digit follows."
)
def ends_with_the_text(size: int) -> str:
    return _sized(r"\p{N}{1,#}(?=(?:\p{N}{#})*$)", size)


@mistake(
    r"It looks as if your look-ahead ends in `\b`, but there is no word boundary between a digit "
    "and a letter. A run ends wherever no digit follows."
)
def ends_at_a_word_boundary(size: int) -> str:
    return _sized(r"\p{N}{1,#}(?=(?:\p{N}{#})*\b)", size)


@mistake("The last group of each number is lost. After it come no more groups: `*`, not `+`.")
def last_group_lost(size: int) -> str:
    return _sized(r"\p{N}{1,#}(?=(?:\p{N}{#})+(?!\p{N}))", size)


@mistake("With a capturing group, `findall` returns the group and not the match. Use `(?:...)`.")
def capturing_group(size: int) -> str:
    return _sized(r"\p{N}{1,#}(?=(\p{N}{#})*(?!\p{N}))", size)


@mistake(
    r"`\d` leaves out digits such as ² and ½, which GPT-2's other rules skip too. Use `\p{N}`."
)
def decimal_digits_only(size: int) -> str:
    return _sized(r"\d{1,#}(?=(?:\d{#})*(?!\d))", size)


@mistake(r"`[0-9]` leaves out the digits of other scripts. Use `\p{N}`.")
def ascii_digits_only(size: int) -> str:
    return _sized(r"[0-9]{1,#}(?=(?:[0-9]{#})*(?![0-9]))", size)


@mistake(
    "A space is taken with the digits, so each group would need two tokens. Match digits only."
)
def takes_the_space(size: int) -> str:
    return " ?" + lazy_until_whole_groups_remain(size)


@mistake(
    "An f-string reads `{1,size}` as Python. For the pattern's own braces, write `{{` and `}}`."
)
def braces_not_doubled(size: int) -> str:
    return rf"\p{{N}}{1, size}(?=(?:\p{{N}}{size})*(?!\p{{N}}))"


@mistake(
    r"A number at the very end of the text is lost, as `\P{N}` needs a character to match. "
    r"`(?!\p{N})` holds there too."
)
def needs_a_character_after(size: int) -> str:
    return _sized(r"\p{N}{1,#}(?=(?:\p{N}{#})*\P{N})", size)


@mistake(
    "It looks as if you search backwards with `(?r)`, so the groups come last first. "
    "Scan from the left, and look ahead."
)
def searches_backwards(size: int) -> str:
    return _sized(r"(?r)\p{N}{1,#}", size)
