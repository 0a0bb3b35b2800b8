"""An audit's findings, written for the person who decides on the release."""

import os
import unicodedata
from collections import Counter
from collections.abc import Mapping, Sequence

from course.pieces import visible
from course.presentation import counted, listed
from course.release.findings import Finding, Tone, show_findings
from course.release.languages import Languages
from course.release.records import PROBES, Audit, Candidate, Policy
from course.release.remedies import CHECKS, find_remedies
from course.views import show_pieces, show_table

_MOST_FILES = 30
_MOST_LOSSES = 5  # files; the probes, which each show a kind of loss, are all listed
_DIGITS = {
    "single": "cut one at a time",
    "left": "cut in groups, from the left",
    "right": "cut in groups, from the right",
    "irregular": "cut by no rule",
}


def _back(tokenizer: Candidate, text: str) -> str:
    return tokenizer.decode(tokenizer.encode(text))


def _show_files(audit: Audit, files: Mapping[str, str], policy: Policy) -> None:
    def row(label: str, names: Sequence[str]) -> list[object]:
        characters = sum(len(files[name]) for name in names)
        tokens = sum(audit.tokens[name] for name in names)
        cost = sum(audit.cost[name] for name in names)
        trip = "✗ lossy" if audit.lossy.intersection(names) else "exact"
        return [label, characters, tokens, characters / max(tokens, 1), f"${cost:,.6f}", trip]

    names = sorted(files, key=lambda name: -audit.tokens[name])
    rows = [row(name, [name]) for name in names[:_MOST_FILES]]
    if rest := names[_MOST_FILES:]:
        rows.append(row(f"{len(rest):,} smaller files", rest))
    if len(names) > 1:
        rows.append(row("all", names))
    dollars = f"{policy.price:.2f}" if round(policy.price, 2) == policy.price else policy.price
    price = f"cost at ${dollars} a million"
    show_table(["file", "characters", "tokens", "characters a token", price, "round trip"], rows)


def first_change(text: str, back: str) -> tuple[int, str, str]:
    """Where two texts first differ, and both around that place, written so that it shows."""
    at = len(os.path.commonprefix([text, back]))
    around = slice(max(0, at - 8), at + 16)
    went_in, came_back = text[around], back[around]
    alike = unicodedata.normalize("NFC", went_in) == unicodedata.normalize("NFC", came_back)
    write = ascii if alike else visible
    return at, write(went_in), write(came_back)


def _show_losses(audit: Audit, tokenizer: Candidate, files: Mapping[str, str]) -> None:
    rows = []
    lossy = [item for item in files.items() if item[0] in audit.lossy][:_MOST_LOSSES]
    for name, text in lossy + [item for item in PROBES.items() if item[0] in audit.lossy]:
        back = _back(tokenizer, text)
        at, *sides = first_change(text, back)
        line = text.count("\n", 0, at) + 1
        lost = (Counter(text) - Counter(back)).total()
        rows.append([name, lost, line, *sides])
    show_table(["text", "characters lost", "first change on line", "went in", "came back"], rows)


def _scripts(audit: Audit, tokenizer: Candidate, languages: Languages, limit: float) -> str:
    highest = sorted(audit.premiums, key=lambda name: -audit.premiums[name])
    over = sum(premium > limit for premium in audit.premiums.values())
    said = f"{over} of {len(highest)} above {limit:g} times English; most expensive: "
    said += ", ".join(f"{name} {audit.premiums[name]:.1f}" for name in highest[:3])
    # One unknown token can swallow a whole word, which makes an unreadable language look cheap.
    special = set(tokenizer.specials.values())
    samples = {name: tokenizer.encode(" ".join(texts)[:2000]) for name, texts in languages.items()}
    unknown = [
        name for name, ids in samples.items() if 50 * sum(i in special for i in ids) > len(ids)
    ]
    return said + (f"; too low where text is unknown: {listed(unknown, 4)}" if unknown else "")


def show_audit(
    audit: Audit,
    tokenizer: Candidate,
    files: Mapping[str, str],
    languages: Languages,
    policy: Policy,
) -> None:
    """Display what `release_audit` returned for the other four arguments."""
    count, needed = len(audit.faults), policy.evidence * len(tokenizer.tokens)
    judged = sum(audit.tokens.values()) >= needed
    found = counted(count, "fault") if count else "No faults"
    summary = (
        f"{tokenizer.name}: {len(tokenizer.tokens):,} ordinary tokens and "
        f"{len(tokenizer.specials):,} special. {found} found."
    )
    use = f"{len(audit.unused):,} unused and {len(audit.rare):,} rare"
    losses = sorted(audit.lossy, key=lambda name: (name in PROBES, name))
    splits = tokenizer.number_splits()
    widest = sorted(splits, key=lambda split: max(map(len, split)))[-1:]
    examples = ", ".join(dict.fromkeys("|".join(split) for split in splits[5::70] + widest))
    said = {
        "lossy": f"changes {listed(losses, 4)}" if losses else "every text came back",
        "forgeable": f"text can forge {listed(sorted(audit.forgeable), 4) or 'none'}",
        "digits": f"{_DIGITS[audit.digits]} ({examples or 'numbers are lost'})",
        "starved": _scripts(audit, tokenizer, languages, policy.max_premium),
        "absent": use + ("" if judged else f"; needs {needed:,} tokens of text"),
        "unreserved": f"{audit.reserved:,} free",
    }
    remedies = find_remedies(audit, tokenizer, languages, policy)
    findings = []
    for fault, check in CHECKS.items():
        passed: Tone = "note" if fault == "absent" and not judged else "good"
        tone: Tone = "bad" if fault in remedies else passed
        findings.append(Finding(check, tone, said[fault], remedies.get(fault)))
    show_findings(findings, summary)
    if files:
        _show_files(audit, files, policy)
    if audit.lossy:
        _show_losses(audit, tokenizer, files)
    for label, ids in (("unused", audit.unused), ("rare", audit.rare)):
        if judged and ids:
            longest = sorted(ids, key=lambda index: (-len(tokenizer.tokens[index]), index))[:8]
            show_pieces([tokenizer.tokens[i] for i in longest], f"the longest {label}", longest)
