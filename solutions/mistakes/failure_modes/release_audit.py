from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace

from course.release import PROBES, Audit, Candidate, Policy
from solutions.mistakes import also_right, mistake
from solutions.mistakes.failure_modes.digit_policy import by_cutting_again

Files = Mapping[str, str]
Languages = Mapping[str, Sequence[str]]


@also_right
def field_by_field(tok: Candidate, files: Files, languages: Languages, policy: Policy) -> Audit:
    tokens, uses = {}, dict.fromkeys(range(tok.size), 0)
    for name in files:
        tokens[name] = len(ids := tok.encode(files[name]))
        for index in ids:
            uses[index] += 1
    uses = {index: uses[index] for index in tok.tokens if tok.tokens[index][1:]}
    totals = {name: sum(map(len, map(tok.encode, languages[name]))) for name in languages}
    busy = {i for name, i in tok.specials.items() if not ("reserved" in name or "unused" in name)}
    texts = [*PROBES.items(), *files.items()]
    audit = Audit(
        tokens,
        {name: policy.price * (count / 1_000_000) for name, count in tokens.items()},
        {name for name, text in texts if text != tok.decode(tok.encode(text))},
        {name for name in tok.specials if tok.encode(name).count(tok.specials[name])},
        by_cutting_again(tok.number_splits()),
        {name: total / totals["English"] for name, total in totals.items()},
        {index for index, count in uses.items() if count == 0},
        {index for index, count in uses.items() if count in range(1, policy.rare_below)},
        len({*range(tok.size)} - busy - {*tok.tokens}),
        set(),
    )
    if audit.lossy:
        audit.faults.add("lossy")
    if audit.forgeable:
        audit.faults.add("forgeable")
    if audit.digits not in ("single", "left", "right"):
        audit.faults.add("digits")
    if any(premium > policy.max_premium for premium in audit.premiums.values()):
        audit.faults.add("starved")
    evidence = sum(tokens.values()) / len(tok.tokens)
    if len(audit.unused) > policy.max_unused and evidence >= policy.evidence:
        audit.faults.add("absent")
    if audit.reserved == 0:
        audit.faults.add("unreserved")
    return audit


@mistake("The price is for a million tokens, and you charge it for each one.")
def price_a_token(tok: Candidate, files: Files, languages: Languages, policy: Policy) -> Audit:
    return field_by_field(tok, files, languages, replace(policy, price=policy.price * 1e6))


@mistake("Only the files make the round trip. `PROBES` finds losses that they happen not to show.")
def probes_left_out(tok: Candidate, files: Files, languages: Languages, policy: Policy) -> Audit:
    audit = field_by_field(tok, files, languages, policy)
    return replace(audit, lossy=audit.lossy - {*PROBES})


@mistake("Only `PROBES` make the round trip. A file can show a loss that they do not.")
def files_left_out(tok: Candidate, files: Files, languages: Languages, policy: Policy) -> Audit:
    audit = field_by_field(tok, files, languages, policy)
    return replace(audit, lossy=audit.lossy - {*files})


@mistake(
    "It looks as if a name counts as forged only when it encodes to its id alone. "
    "A tokenizer may put other ids around it: test with `in`."
)
def forged_only_alone(tok: Candidate, files: Files, languages: Languages, policy: Policy) -> Audit:
    forged = {name for name, index in tok.specials.items() if tok.encode(name) == [index]}
    return replace(field_by_field(tok, files, languages, policy), forgeable=forged)


@mistake("A name that is one token need not be forged. What matters is whether that id is special.")
def one_token_is_forged(
    tok: Candidate, files: Files, languages: Languages, policy: Policy
) -> Audit:
    forged = {name for name in tok.specials if len(tok.encode(name)) == 1}
    return replace(field_by_field(tok, files, languages, policy), forgeable=forged)


@mistake(
    "Single bytes are counted as unused or rare. They are needed whether or not the files use "
    "them, so look only at tokens of two bytes or more."
)
def bytes_counted(tok: Candidate, files: Files, languages: Languages, policy: Policy) -> Audit:
    used = {index for text in files.values() for index in tok.encode(text)}
    return replace(field_by_field(tok, files, languages, policy), unused={*tok.tokens} - used)


@mistake("The unused tokens are also listed as rare. A rare token occurs at least once.")
def unused_are_rare(tok: Candidate, files: Files, languages: Languages, policy: Policy) -> Audit:
    audit = field_by_field(tok, files, languages, policy)
    return replace(audit, rare=audit.rare | audit.unused)


@mistake("A token that occurs exactly `rare_below` times is not rare: the test is `<`.")
def rare_at_the_limit(tok: Candidate, files: Files, languages: Languages, policy: Policy) -> Audit:
    return field_by_field(tok, files, languages, replace(policy, rare_below=policy.rare_below + 1))


@mistake("Ids that are no token are not counted as reserved. They are free slots too.")
def gaps_left_out(tok: Candidate, files: Files, languages: Languages, policy: Policy) -> Audit:
    named = sum("reserved" in name or "unused" in name for name in tok.specials)
    return replace(field_by_field(tok, files, languages, policy), reserved=named)


@mistake(
    'You report "absent" on files too short to show it. They must hold `policy.evidence` tokens '
    "for each ordinary token of the vocabulary."
)
def no_evidence_needed(tok: Candidate, files: Files, languages: Languages, policy: Policy) -> Audit:
    return field_by_field(tok, files, languages, replace(policy, evidence=0))


@mistake('Groups from the left or from the right are a rule too. Only "irregular" is a fault.')
def only_single_digits_pass(
    tok: Candidate, files: Files, languages: Languages, policy: Policy
) -> Audit:
    audit = field_by_field(tok, files, languages, policy)
    return audit if audit.digits == "single" else replace(audit, faults=audit.faults | {"digits"})


@mistake("Another special token's id, such as a start token's, does not forge this one.")
def any_special_id(tok: Candidate, files: Files, languages: Languages, policy: Policy) -> Audit:
    special = set(tok.specials.values())
    forged = {name for name in tok.specials if special.intersection(tok.encode(name))}
    return replace(field_by_field(tok, files, languages, policy), forgeable=forged)


@mistake("It looks as if you measure a token in characters. One character can be several bytes.")
def length_in_characters(
    tok: Candidate, files: Files, languages: Languages, policy: Policy
) -> Audit:
    audit = field_by_field(tok, files, languages, policy)
    short = {i for i, token in tok.tokens.items() if len(token.decode(errors="replace")) < 2}
    return replace(audit, unused=audit.unused - short, rare=audit.rare - short)


@mistake("It looks as if you count the files that hold a token. Count every time that it occurs.")
def files_counted(tok: Candidate, files: Files, languages: Languages, policy: Policy) -> Audit:
    uses = Counter(index for text in files.values() for index in set(tok.encode(text)))
    rare = {i for i, n in uses.items() if n < policy.rare_below and tok.tokens.get(i, b"")[1:]}
    return replace(field_by_field(tok, files, languages, policy), rare=rare)


@mistake("A premium of exactly `max_premium` is allowed. Only one above it is a fault.")
def starved_at_the_limit(
    tok: Candidate, files: Files, languages: Languages, policy: Policy
) -> Audit:
    limits = replace(policy, max_premium=policy.max_premium - 1e-9)
    return field_by_field(tok, files, languages, limits)


@mistake(
    "You ask for too much text. Exactly `policy.evidence * len(tokenizer.tokens)` tokens are "
    "enough, and `tokenizer.size` is larger than that length."
)
def too_much_evidence(tok: Candidate, files: Files, languages: Languages, policy: Policy) -> Audit:
    audit = field_by_field(tok, files, languages, policy)
    enough = sum(audit.tokens.values()) >= policy.evidence * tok.size
    return audit if enough else replace(audit, faults=audit.faults - {"absent"})
