import pytest

from grader.quizzes.graded import mark_quiz, pose_quiz, variable

CANVAS = ("lovelaceada_4101", "lovelaceada")
OWN = {
    CANVAS: [
        *("Ada Lovelace", "Lovelace, Ada", "lovelace ada", "Ada King Lovelace", "Ada K. Lovelace"),
        *("Lovelace, Ada King", "Áda Lovelace", "Ａda Lovelace", "ada.lovelace@example.edu"),
        *("lovelaceada@example.edu", "4101", "004101", "Ada Lovelace (4101)"),
    ],
    ("4101", "lovelaceada"): ["lovelaceada_4101", "lovelaceada_LATE_4101", "Ada Lovelace"],
    ("7", "lovelaceadaking"): ["Ada Lovelace", "Ada King Lovelace", "Ada K Lovelace"],
    ("7", "ofamilynamegivénname"): ["Given-Name O'Family-Name", "Givén Name O’Family Name"],
    ("7", "vanderfamilygiven"): ["Given van der Family", "Given Middle van der Family"],
    ("7", "Given Middle Fåmiłø"): ["Given Familo", "Familo, Given", "givenfamilo"],
    ("7", "姓名前"): ["名前 姓", "姓　名前"],
    ("s017",): ["S17", "s-017", "s017@example.edu"],
    ("s017@example.edu",): ["s017"],
    ("0042",): ["42"],
}
OTHERS = {
    CANVAS: [
        *("Adam Lovelace", "Ada Love", "Ada", "Lovelace", "A Lovelace", "Given Lovelace", "???"),
        *("4102", "41010", "410", "lovelaceada_4102", "familygiven_4101", "other@example.edu"),
    ],
    ("7", "lovelaceadam"): ["Ada Lovelace"],
    ("7", "lovelaceadaking"): ["Ada Other Lovelace"],
    ("7", "Given Middle Family"): ["Given Other Family", "Middle Family"],
    ("Student 001", ""): ["Student 002", "Student 010", "Student", "@"],
    ("ab17",): ["17ab", "17", "ab"],
    ("101",): ["11"],
}


def cases(table):
    return [(known, typed) for known, all_typed in table.items() for typed in all_typed]


def flags(known, typed, right):
    """The answers are right for the numbers of the id as it was typed."""
    posed = pose_quiz(5, "s", typed)[0]
    answers = {"quiz_student_id": typed, variable(posed.question): right(posed)}
    result = mark_quiz(5, "s", known[0], answers, aliases=known[1:])
    assert result.points == 1
    return result.flags


@pytest.mark.parametrize(("known", "typed"), cases(OWN))
def test_another_way_to_write_ones_own_id_is_accepted(known, typed, right):
    assert flags(known, typed, right) == ()


@pytest.mark.parametrize(("known", "typed"), cases(OTHERS))
def test_another_students_id_is_flagged(known, typed, right):
    assert flags(known, typed, right) == (
        f"The quiz was answered as {typed!r} but handed in by {known[0]!r}.",
    )
