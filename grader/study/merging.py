"""A learner's notebook on a new lesson's skeleton. Cells move whole: none is merged inside."""

import copy
import re
from collections import defaultdict
from typing import Any

from grader import cells
from grader.study.twins import Twin, find_twins

Cell = dict[str, Any]
Notebook = dict[str, Any]

_KEPT_ID = f"{cells.PREFIX}kept"
_KEPT = "## Kept from your earlier notebook\n\nThe lesson no longer has these exercises."
_COPY = "> **Your edited copy.**"
_BESIDE_TWIN = (
    f"{_COPY} You changed the cell below, and the course has since rewritten it. The new version "
    "is above this note. Keep your copy if you need it. If not, delete it and this note."
)
_ALONE = (
    f"{_COPY} You changed the cell below, and the course has since replaced or removed it. "
    "Keep your copy if you need it. If not, delete it and this note."
)
_GUESS = "token_school_guess"  # the learner's, in the metadata of a cell of the course's


def _metadata(cell: Cell) -> dict[str, Any]:
    return metadata if isinstance(metadata := cell.get("metadata"), dict) else {}


def _grading(cell: Cell) -> dict[str, Any]:
    return grading if isinstance(grading := _metadata(cell).get("nbgrader"), dict) else {}


def is_untouched(cell: Cell) -> bool:
    """Whether the course wrote this cell, in whichever version, and nobody has edited it."""
    source = cells.source_of(cell)
    if str(cell.get("id")).startswith(cells.source_id(source)):
        return True
    if "checksum" not in _grading(cell):
        return False
    from nbformat import from_dict
    from nbgrader.utils import compute_checksum

    try:
        return compute_checksum(from_dict({**cell, "source": source})) == _grading(cell)["checksum"]
    except (AttributeError, KeyError, TypeError, ValueError):  # its metadata has been damaged
        return False


def _retired(notebook: Notebook) -> set[str]:
    return set(notebook["metadata"]["token_school"].get("retired", ()))


def note_retired(new: Notebook, earlier: Notebook) -> bool:
    """List in `new` the cells of earlier releases that it has reworded or dropped, if any.

    An instructor's cell has no mark that shows an edit, so only this list tells it from the
    learner's work.
    """
    unmarked = (cell for cell in earlier["cells"] if not is_untouched(cell))
    retired = {*_retired(earlier), *_retired(new), *map(_text_id, unmarked)}
    if retired := retired - set(map(_text_id, new["cells"])):
        new["metadata"]["token_school"]["retired"] = sorted(retired)
    return bool(retired)


def _text_id(cell: Cell) -> str:
    return cells.source_id(cells.source_of(cell))


def _is_question(cell: Cell) -> bool:
    """Whether it is text that the instructor has locked, and so must reach everyone as it is."""
    return cell["cell_type"] == "markdown" and _metadata(cell).get("editable") is False


def _defines(cell: Cell, name: object) -> bool:
    header = rf"^(?:def|class) +{re.escape(str(name))}\b"
    return bool(re.search(header, cells.source_of(cell), re.MULTILINE))


def counterparts(old: list[Cell], new: list[Cell]) -> dict[int, int]:
    """For each cell of the skeleton that the learner has, the position of theirs.

    Editors strip ids and metadata, so the weaker signs are tried on what the stronger ones leave.
    """

    def answer(cell: Cell) -> object:
        return _grading(cell).get("grade_id") if _grading(cell).get("solution") else None

    signs = (
        lambda mine, theirs: mine.get("id") == theirs["id"],
        lambda mine, theirs: answer(theirs) and answer(mine) == answer(theirs),
        lambda mine, theirs: answer(theirs) and _defines(mine, answer(theirs)),
        lambda mine, theirs: cells.source_of(mine) == cells.source_of(theirs),
    )
    found: dict[int, int] = {}
    free = dict(enumerate(old))
    for sign in signs:
        for place, theirs in enumerate(new):
            same_type = (at for at in free if free[at].get("cell_type") == theirs["cell_type"])
            matches = (at for at in same_type if sign(free[at], theirs))
            if place not in found and (at := next(matches, None)) is not None:
                found[place] = at
                del free[at]
    return found


def _carried(mine: Cell, theirs: Cell) -> Cell:
    """The learner's cell under the new cell's id and marks."""
    own = {name: value for name, value in _metadata(mine).items() if name != "token_school"}
    return {**theirs, **mine, "id": theirs["id"], "metadata": own | theirs["metadata"]}


def _unfolded(cell: Cell) -> Cell:
    """The cell without the marks by which the course hides its code."""
    metadata = copy.deepcopy(_metadata(cell))
    if isinstance(view := metadata.get("jupyter"), dict):
        view.pop("source_hidden", None)
        if not view:
            del metadata["jupyter"]
    if isinstance(tags := metadata.get("tags"), list):
        metadata["tags"] = [tag for tag in tags if tag != cells.FOLDED]
    return {**cell, "metadata": metadata}


def _as_added(cell: Cell, taken: set[str]) -> Cell:
    """The cell as one of the learner's own, with an id that no other has."""
    key = str(cell.get("id", ""))
    reserved = key.startswith(cells.PREFIX) and key != _KEPT_ID
    if reserved or "token_school" in _metadata(cell):
        cell = _unfolded(cell)
    number = 0
    while reserved or key in taken or not re.fullmatch(r"[\w-]{1,64}", key, re.ASCII):
        number, reserved = number + 1, False
        key = f"own-{cells.source_id(cells.source_of(cell)).removeprefix(cells.PREFIX)}-{number}"
    taken.add(key)
    marks = ("nbgrader", "editable", "deletable", "token_school")
    metadata = {name: value for name, value in _metadata(cell).items() if name not in marks}
    return {**cell, "id": key, "metadata": metadata}


def is_copy_note(cell: Cell) -> bool:
    """Whether it is the note that an update puts above a learner's copy of a rewritten cell."""
    return cells.source_of(cell).startswith(_COPY)


def _as_copy(cell: Cell, note: str, taken: set[str]) -> list[Cell]:
    """The cell under a note. Both are the learner's from now on, to keep or to delete."""
    kept = _as_added(_unfolded(cell), taken)
    above = {"cell_type": "markdown", "id": f"{kept['id']}-note", "source": note}
    return [_as_added(above, taken), kept]


def _twins(old: list[Cell], new: list[Cell], places: dict[int, int]) -> dict[int, Twin]:
    """The twins of the unmatched cells, other than answers and an earlier update's copies."""
    notes = {at for at, cell in enumerate(old) if is_copy_note(cell)}
    settled = {*places, *notes, *(at + 1 for at in notes)}

    def free(found: list[Cell], used: set[int]) -> dict[int, Cell]:
        unused = ((at, cell) for at, cell in enumerate(found) if at not in used)
        return {at: cell for at, cell in unused if not _grading(cell).get("solution")}

    return find_twins(free(old, settled), free(new, set(places.values())), places, len(new))


def merge_notebooks(old: Notebook, new: Notebook) -> Notebook:
    """`new`, with every answer, edit and added cell of `old`."""
    skeleton = copy.deepcopy(new["cells"])
    found = counterparts(old["cells"], skeleton)
    places = {at: place for place, at in found.items()}
    twins = _twins(old["cells"], skeleton, places)
    exercises = {_grading(cell).get("grade_id") for cell in skeleton}
    taken = {cell["id"] for cell in skeleton}
    followers: dict[int, list[Cell]] = defaultdict(list)
    homeless: list[Cell] = []
    retired = _retired(new)
    neighbour = -1
    for at, cell in enumerate(old["cells"]):
        edited = not is_untouched(cell) and _text_id(cell) not in retired
        if at in places:
            neighbour = places[at]
            theirs = skeleton[neighbour]
            if _text_id(cell) == _text_id(theirs) or (edited and not _is_question(theirs)):
                skeleton[neighbour] = _carried(cell, theirs)
            elif edited:  # some editors ignore the lock, so it may hold an answer
                followers[neighbour].append(_as_added(cell, taken))
            if _GUESS in _metadata(cell):
                skeleton[neighbour]["metadata"][_GUESS] = _metadata(cell)[_GUESS]
        elif at in twins:
            place, neighbour = twins[at]
            if edited:
                followers[place] += _as_copy(cell, _BESIDE_TWIN, taken)
        elif edited and re.fullmatch(f"{cells.PREFIX}[0-9a-f]{{10}}", str(cell.get("id"))):
            followers[neighbour] += _as_copy(cell, _ALONE, taken)
        elif edited:
            grading = _grading(cell)
            dropped = grading.get("solution") and grading.get("grade_id") not in exercises
            (homeless if dropped else followers[neighbour]).append(_as_added(cell, taken))

    merged = followers[-1]
    for place, cell in enumerate(skeleton):
        merged += [cell, *followers[place]]
    if homeless and _KEPT_ID not in taken:
        merged.append({"cell_type": "markdown", "id": _KEPT_ID, "metadata": {}, "source": _KEPT})
    metadata = {
        **new["metadata"],
        **_metadata(old),
        "token_school": new["metadata"]["token_school"],
    }
    return {**new, "cells": merged + homeless, "metadata": metadata}
