"""The release audit's six checks: whom each concerns, and how much of the files it touches."""

from dataclasses import dataclass
from typing import Any, Literal

from course.inspecting.tallies import TokenCounts
from course.inspecting.traits import Traits
from course.inspecting.wording import percent
from course.presentation import counted, listed
from course.release.records import Policy
from course.release.remedies import CHECKS, REMEDIES

# `here` is a fault that touches these files, and `elsewhere` one that would touch other text.
Status = Literal["here", "elsewhere", "fault", "ok", "not judged"]

FOR_BUYERS = ("lossy", "forgeable", "starved", "digits")
FOR_MAKERS = ("absent", "unreserved")
FAULTY = ("here", "elsewhere", "fault")
# A buyer cannot retrain the tokenizer, which is what the release audit's remedies mostly ask.
_ADVICE = REMEDIES | {
    "lossy": "Do not use it where the exact text matters. Its count leaves out what it loses.",
    "forgeable": f"{REMEDIES['forgeable']} In Hugging Face, pass split_special_tokens=True.",
    "starved": "Compare it with a tokenizer that was trained on these languages.",
    "digits": "If the model must do arithmetic, test that, or prefer single digits.",
}


@dataclass(frozen=True)
class Check:
    name: str
    status: Status
    affected: int | None  # how much of these files, for a buyer's check
    summary: str  # a few words, for a table
    finding: str
    details: dict[str, Any]

    @property
    def title(self) -> str:
        return CHECKS[self.name]

    @property
    def concerns(self) -> str:
        return "buyer" if self.name in FOR_BUYERS else "maker"

    @property
    def advice(self) -> str | None:
        return _ADVICE[self.name] if self.status in FAULTY else None


def _status(touches: int, faulty: object) -> Status:
    return "here" if touches else "elsewhere" if faulty else "ok"


def _lossy(traits: Traits, total: TokenCounts) -> Check:
    share = percent(total.lost, total.characters)
    if total.lost:
        finding = f"It loses or replaces {counted(total.lost, 'character')} ({share}) in "
        finding += counted(total.changed_texts, "text")
        finding += f"; white space is {total.lost_space:,} of those." if total.lost_space else "."
    elif total.changed_texts:
        finding = (
            f"It adds to or reorders {counted(total.changed_texts, 'text')}, and loses nothing."
        )
    elif traits.damages:
        finding = f"These files come back exactly, but it changes {listed(traits.damages, 4)}."
    else:
        finding = "Every text comes back exactly."
    if total.unknown:
        finding += f" It gives {counted(total.unknown, 'unknown token')}."
    details = {
        "texts_changed": total.changed_texts,
        "characters_lost": total.lost,
        "white_space_lost": total.lost_space,
        "unknown_tokens": total.unknown,
        "probes_changed": traits.damages,
    }
    summary = f"{share} lost" if total.lost else f"{total.changed_texts:,} changed"
    status = _status(total.changed_texts, traits.damages)
    return Check("lossy", status, total.lost, summary, finding, details)


def _forgeable(traits: Traits, total: TokenCounts) -> Check:
    names = sorted(traits.forgeable.values())
    if names:
        finding = f"Typed text can forge {listed(names, 3)}. These files forge "
        finding += f"{counted(total.forged, 'token')}." if total.forged else "none."
    else:
        finding = "Typed text cannot forge a special token."
        if total.special_names:
            finding += f" These files hold {counted(total.special_names, 'special name')}, as text."
    details = {"names": names, "names_in_files": total.special_names, "forged": total.forged}
    status = _status(total.forged, names)
    return Check("forgeable", status, total.forged, f"{total.forged:,} forged", finding, details)


def _starved(traits: Traits, total: TokenCounts, met: set[str], limit: float) -> Check:
    def described(names: list[str]) -> str:
        costs = {name: f"{traits.premiums[name]:.1f} times English" for name in names}
        costs |= {name: "unknown tokens" for name in names if name in traits.unreadable}
        return listed([f"{name} ({cost})" for name, cost in costs.items()], 3)

    share = percent(total.starved_letters, total.characters)
    in_files = [name for name in traits.starved if name in met]
    if in_files:
        finding = f"{share} of the text is in the letters of {described(in_files)}."
    elif traits.starved:
        finding = f"It is poor at {described(traits.starved)}. These files have no letter that "
        finding += "only those languages use."
    else:
        finding = f"No language takes more than {limit:g} times the tokens of English."
    details = {
        "premiums": traits.premiums,
        "starved": traits.starved,
        "in_files": in_files,
        "unreadable": traits.unreadable,
    }
    status = _status(total.starved_letters, traits.starved)
    return Check("starved", status, total.starved_letters, f"{share} of text", finding, details)


def _digits(traits: Traits, total: TokenCounts) -> Check:
    affected = 0 if traits.regular_digits else total.long_numbers
    examples = ", ".join(traits.digit_examples) or "it loses them"
    finding = f"Numbers are cut by {'one' if traits.regular_digits else 'no'} rule ({examples})."
    if not traits.regular_digits:
        finding += f" These files hold {counted(affected, 'number')} of four digits or more."
    status = _status(affected, not traits.regular_digits)
    details = {"examples": traits.digit_examples, "long_numbers": total.long_numbers}
    return Check("digits", status, affected, counted(affected, "number"), finding, details)


def _absent(traits: Traits, total: TokenCounts, unused: int, policy: Policy) -> Check:
    if total.tokens < (needed := policy.evidence * traits.ordinary):
        finding = f"It takes {needed:,} tokens of text to judge which tokens are unused."
        return Check("absent", "not judged", None, "", finding, {"unused": None, "needs": needed})
    status: Status = "fault" if unused > policy.max_unused else "ok"
    finding = f"{unused:,} of its {traits.ordinary:,} ordinary tokens occur in no file."
    details = {"unused": unused, "needs": needed}
    return Check("absent", status, None, f"{unused:,} unused", finding, details)


def _unreserved(traits: Traits) -> Check:
    free = traits.free_ids
    finding = f"It keeps {counted(free, 'id') if free else 'no id'} free for later use."
    status: Status = "ok" if free else "fault"
    return Check("unreserved", status, None, "none free", finding, {"free_ids": free})


def run_checks(
    traits: Traits, total: TokenCounts, languages_met: set[str], unused: int, policy: Policy
) -> list[Check]:
    return [
        _lossy(traits, total),
        _forgeable(traits, total),
        _starved(traits, total, languages_met, policy.max_premium),
        _digits(traits, total),
        _absent(traits, total, unused, policy),
        _unreserved(traits),
    ]
