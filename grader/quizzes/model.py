"""What a question is: as its bank holds it, as one attempt poses it, and once it is marked."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

Kind = Literal["single", "several", "number", "tokens"]
Split = tuple[str, ...]

LETTERS = "ABCDEFGH"


@dataclass(frozen=True)
class Option:
    text: str
    right: bool = False
    why: str = ""


@dataclass(frozen=True)
class Mistake:
    """A wrong way to work a computed question out."""

    value: str  # the formula that this way follows
    belief: str
    why: str


@dataclass(frozen=True)
class Question:
    """A question as written. Its texts are templates, and its formulas are still unevaluated."""

    lesson: int
    name: str
    kind: Kind
    section: str
    prompt: str
    inline: bool = False
    graded: bool = False
    withheld: bool = False  # a class bundle's copy of a graded question, which has no key
    draw: Mapping[str, Any] = field(default_factory=dict)
    let: Mapping[str, str] = field(default_factory=dict)
    options: tuple[Option, ...] = ()
    unit: str = ""
    tolerance: float = 0.0  # as a share of the answer
    split: str = ""  # a formula for the text that is to be split into tokens
    work: Mapping[str, str] = field(default_factory=dict)
    answer: str = ""
    why: str = ""
    mistakes: tuple[Mistake, ...] = ()

    @property
    def id(self) -> str:
        return f"{self.lesson}.{self.name}"

    @property
    def computed(self) -> bool:
        return self.kind in ("number", "tokens")


@dataclass(frozen=True)
class Interview:
    """An open question, with what a junior's answer holds and what a senior's adds."""

    question: str
    junior: str
    senior: str


@dataclass(frozen=True)
class Bank:
    questions: tuple[Question, ...]
    interviews: tuple[Interview, ...]


@dataclass(frozen=True)
class Posed:
    """A question with its numbers drawn and its options in order."""

    question: Question
    seed: int
    values: Mapping[str, Any]
    prompt: str
    options: tuple[Option, ...]
    text: str  # what is to be split into tokens


@dataclass(frozen=True)
class Misconception:
    """A wrong belief that an answer shows. `belief` is the same for everyone who holds it."""

    belief: str
    why: str


@dataclass(frozen=True)
class Mark:
    correct: bool
    given: str  # the reply as it was understood
    misconceptions: tuple[Misconception, ...] = ()


class UnclearReply(Exception):
    """A reply that cannot be marked as it stands. The message is the question to ask back."""
