"""Causes that any exercise can have. An exercise's own come first."""

import re
from typing import Any

from grader.checking.evidence import Trial, cause
from grader.checking.plain import Opaque, equal

_STR_AND_BYTES = re.compile(
    r"concat str to byte|concatenate str \(not \"bytes\"\)|bytes-like object.*\bstr\b"
    r"|expected str instance, bytes|pattern on a (bytes|string)-like|must be str, not bytes"
    r"|'bytes' object has no attribute 'encode'|'str' object has no attribute 'decode'"
    r"|string argument without an encoding|must be bytes or a tuple of bytes, not str"
)
_INT_FOR_BYTES = re.compile(r"concat int to bytes|bytes-like object, int found|'int' and 'bytes'")


def _as_lists(value: Any) -> Any:
    return list(map(_as_lists, value)) if isinstance(value, list | tuple) else value


@cause(
    "Your code uses a name that has no value. Check its spelling, and that a cell above defines "
    "or imports it."
)
def undefined_name(trial: Trial) -> bool:
    return trial.error.startswith("NameError")


@cause(
    "A variable is read before it is given a value. On this input, the branch or the loop that "
    "sets it has not run."
)
def variable_not_set(trial: Trial) -> bool:
    return trial.error.startswith("UnboundLocalError")


@cause(
    "`str` and `bytes` are mixed. `text.encode()` gives bytes, `data.decode()` gives text, and a "
    "literal of bytes begins with `b`."
)
def str_mixed_with_bytes(trial: Trial) -> bool:
    return bool(_STR_AND_BYTES.search(trial.error))


@cause(
    "An int stands where bytes are needed. Indexing or looping over `bytes` gives ints; "
    "`bytes([n])` or a slice such as `data[i : i + 1]` gives bytes."
)
def int_for_bytes(trial: Trial) -> bool:
    return bool(_INT_FOR_BYTES.search(trial.error))


@cause(
    "Your function calls itself until Python's limit, which is a few thousand calls deep. Either "
    "the calls never stop on this input, or it is too long for recursion: use a loop."
)
def recursion_too_deep(trial: Trial) -> bool:
    return trial.error.startswith("RecursionError")


@cause("A dict or a set is changed while a loop goes through it. Loop over a copy: `list(...)`.")
def changed_while_looping(trial: Trial) -> bool:
    return "during iteration" in trial.error


@cause("A list, a set or a dict is used as a key or put in a set. Make it a tuple first.")
def unhashable_key(trial: Trial) -> bool:
    return "unhashable type" in trial.error


@cause("The function ends without returning its result. Printing a value does not return it.")
def nothing_returned(trial: Trial) -> bool:
    return trial.actual is None and trial.expected is not None and not trial.case.raises


@cause("The values are right, but a list stands where a tuple is asked for, or the reverse.")
def list_or_tuple(trial: Trial) -> bool:
    actual, expected = _as_lists(trial.actual), _as_lists(trial.expected)
    return isinstance(expected, list) and equal(actual, expected, trial.case.tolerance)


@cause("The result is lazy: its items have not been made yet. Collect them before you return.")
def lazy_result(trial: Trial) -> bool:
    return trial.actual in map(Opaque, ("generator", "map", "filter", "zip", "chain"))


@cause(
    "Your code works on the caller's own object. `b = a` makes no copy, and `+=`, `append`, `pop`, "
    "`sort` and assigning to an item all change the original."
)
def argument_changed(trial: Trial) -> bool:
    return trial.outcome.kind == "changed"


@cause("Your code accepts an input that the docstring says to refuse with an exception.")
def bad_input_accepted(trial: Trial) -> bool:
    return bool(trial.case.raises) and trial.returned


@cause(
    "The input is refused, but not with the exception that the docstring names. Test for this "
    "case yourself, and `raise` that one."
)
def other_exception(trial: Trial) -> bool:
    others_run = any(not other.error for other in trial.run.trials)
    return bool(trial.case.raises and trial.error and others_run)
