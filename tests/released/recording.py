"""The course's public names and cases as plain data, taken alike from a release and from today."""

import argparse
import ast
import dataclasses
import hashlib
import inspect
from contextlib import suppress
from typing import Any
from unittest import mock

from course.syllabus import ROOT
from grader import catalog, cli
from grader.checking.expected import load_expected
from grader.checking.plain import Array, digest, plain

Parameters = list[str]  # each as in a signature, with `=` for a default: `a`, `b=`, `*`, `**c`

HIDDEN_SEED = 20_240_229  # stands for any class's


def parameters(thing: Any) -> Parameters | None:
    """None for what is not the project's own function or class."""
    if not (callable(thing) and is_ours(thing)):
        return None
    try:
        found = list(inspect.signature(thing).parameters.values())
    except ValueError:  # a subclass of a built-in type
        return None
    words: Parameters = []
    for each in found:
        if each.kind is each.KEYWORD_ONLY and not any(word[0] == "*" for word in words):
            words.append("*")
        stars = {each.VAR_POSITIONAL: "*", each.VAR_KEYWORD: "**"}.get(each.kind, "")
        words.append(stars + each.name + ("" if each.default is each.empty else "="))
    return words


def is_ours(thing: Any) -> bool:
    return str(getattr(thing, "__module__", "")).split(".")[0] in ("course", "grader", "solutions")


def fields(cls: Any) -> Parameters:
    def required(field: dataclasses.Field[Any]) -> bool:
        return field.default is field.default_factory is dataclasses.MISSING

    return [field.name + ("" if required(field) else "=") for field in dataclasses.fields(cls)]


def members(cls: type) -> set[str]:
    """A class's public methods and fields, and the attributes that its methods set."""
    names: set[str] = set()
    for base in filter(is_ours, cls.__mro__):
        names |= {*vars(base), *inspect.get_annotations(base)}
        names |= {
            node.attr
            for node in ast.walk(ast.parse(inspect.getsource(base)))
            if isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Store)
        }
    return {name for name in names if not name.startswith("_")}


def _options(command: str, parser: argparse.ArgumentParser) -> dict[str, dict[str, Any]]:
    found: dict[str, dict[str, Any]] = {}
    position = 0
    for action in parser._actions:
        if isinstance(action, argparse._SubParsersAction):
            for step, inner in action.choices.items():
                found |= _options(f"{command} {step}", inner)
            continue
        position += not action.option_strings
        for name in action.option_strings or [f"argument {position}"]:
            found[f"{command} {name}"] = {
                "nargs": action.nargs,
                "required": action.required,
                "choices": sorted(action.choices or ()),
            }
    return found


def command_line() -> dict[str, dict[str, Any]]:
    """Each flag and argument of each command, under a key such as `class grade --jobs`."""
    found: dict[str, dict[str, Any]] = {}
    for command in cli.COMMANDS:
        with (
            mock.patch.object(
                argparse.ArgumentParser, "parse_args", autospec=True, side_effect=SystemExit
            ) as parse_args,
            suppress(SystemExit),
        ):
            cli.parse([command])
        options = _options("", parse_args.call_args.args[0])
        found |= {key[1:]: form for key, form in options.items() if key.split()[0] == command}
    return found


def strings_in_the_code() -> set[str]:
    paths = [path for package in ("course", "grader") for path in (ROOT / package).rglob("*.py")]
    return {
        node.value
        for path in paths
        for node in ast.walk(ast.parse(path.read_bytes()))
        if isinstance(node, ast.Constant) and isinstance(node.value, str)
    }


def _steady(value: Any) -> Any:
    """Without the numbers of a float tensor, whose last digits depend on the processor."""
    if isinstance(value, Array) and "float" in value.dtype:
        return value.dtype, value.shape
    if isinstance(value, list | tuple) and len(value) < 100:
        return list(map(_steady, value))
    if isinstance(value, dict) and len(value) < 100:
        return {key: _steady(item) for key, item in value.items()}
    return value


def _joined(digests: list[str]) -> str:
    return hashlib.sha256(" ".join(digests).encode()).hexdigest()[:16]


_digests: dict[int, tuple[Any, str]] = {}  # by identity: many cases share one large vocabulary


def _argument_digest(argument: Any) -> str:
    if id(argument) not in _digests:
        _digests[id(argument)] = argument, digest(_steady(plain(argument)))
    return _digests[id(argument)][1]


def values_digest(name: str, count: int) -> str:
    """Of what the reference answer gives on an exercise's first visible cases."""
    return _joined([digest(value) for value in load_expected(name).values[:count]])


def inputs_digest(name: str, seed: int, count: int) -> str:
    """Of the arguments of an exercise's first cases. Many expected values are only True."""
    cases = catalog.cases(name, seed)[:count]
    return _joined(["+".join(map(_argument_digest, case.args)) for case in cases])
