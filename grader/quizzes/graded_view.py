"""A graded quiz as its student sees it: their questions, and how their answers will be read."""

from course.errors import CourseError
from course.views import shell, show, show_note, show_table
from grader.quizzes.graded import pose_quiz, variable
from grader.quizzes.keys import written
from grader.quizzes.model import LETTERS, Posed, UnclearReply
from grader.quizzes.replies import read_choices, read_values
from grader.quizzes.submission import STUDENT, read_answers
from grader.quizzes.views.markup import inline_text
from grader.quizzes.views.page import page_html, page_text


def _own_quiz(lesson: int, salt: str) -> tuple[list[Posed], dict[str, str]]:
    # Grading reads source and not variables, so this reads the source of the cells that have run.
    running = shell()
    answers = read_answers(running.history_manager.input_hist_raw if running else [])
    if STUDENT not in answers:
        raise CourseError(f"Type your id between the quotes of {STUDENT}, and run from that cell.")
    return pose_quiz(lesson, salt, answers[STUDENT]), answers


def show_questions(lesson: int, salt: str) -> None:
    """Display the questions of the student whose id was last typed."""
    try:
        questions, answers = _own_quiz(lesson, salt)
    except CourseError as error:
        show_note(str(error))
        return
    show_note(f"These are the questions for {answers[STUDENT]}. Another id gets other ones.")
    titled = [
        (f"Question {number}: {variable(posed.question)}", posed)
        for number, posed in enumerate(questions, 1)
    ]
    show(page_text(titled), page_html(titled, keys=False))


def _understood(posed: Posed, reply: str) -> str:
    if not reply:
        return "Not answered yet."
    try:
        if not posed.question.computed:
            return ", ".join(LETTERS[position] for position in read_choices(posed, reply))
        return inline_text(written(posed.question, read_values(posed, reply)[0]))
    except UnclearReply as unclear:
        return f"Unclear. {inline_text(str(unclear))}"


def confirm_answers(lesson: int, salt: str) -> None:
    """Display how each answer will be read, without saying whether it is right."""
    try:
        questions, answers = _own_quiz(lesson, salt)
    except CourseError as error:
        show_note(str(error))
        return
    rows = [
        (f"Question {number}", _understood(posed, answers.get(variable(posed.question), "")))
        for number, posed in enumerate(questions, 1)
    ]
    show_table(["Answer to", "Is read as"], rows)
    show_note("Marks come from your instructor. Save the notebook before you hand it in.")
