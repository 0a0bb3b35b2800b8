"""The quiz widgets in real JupyterLab, by keyboard alone."""

import pytest

from grader.progress import load_progress
from grader.quizzes.bank import find_question
from grader.quizzes.study import next_attempt
from tests.jupyterlab import jupyterlab

expect = pytest.importorskip("playwright.sync_api").expect
pytestmark = pytest.mark.slow

NAMES = ("daily_bill", "same_word", "all_bytes")


def choose(keys, letters, chosen):
    for letter in letters:
        if letter in chosen:
            keys.press("Space")
        keys.press("Tab")


def test_questions_are_answered_by_keyboard_and_read_when_saved(workspace, right, wrong):
    number, single, several = (next_attempt(find_question(1, name), {}) for name in NAMES)
    with jupyterlab(workspace) as lab:
        keys = lab.page.keyboard
        lab.create("quiz.ipynb", [f"from grader import quiz\nquiz(1, {n!r})" for n in NAMES])
        lab.open("quiz.ipynb")

        card = lab.run_cell(0).locator(".ts-question")
        expect(card).to_contain_text(number.prompt)  # two dollar signs, and no typesetting
        card.get_by_label("Answer").focus()
        keys.type(wrong(number))
        keys.press("Enter")
        expect(card.get_by_role("button", name="I'm sure")).to_be_focused()
        keys.press("Enter")
        expect(card).to_contain_text("That is the input alone")
        expect(card.get_by_role("button", name="Try another")).to_be_focused()
        keys.press("Enter")
        expect(card.get_by_label("Answer")).to_be_focused()
        expect(card).not_to_contain_text(number.prompt)

        card = lab.run_cell(1).locator(".ts-question")
        card.get_by_role("radio").first.focus()
        choose(keys, "ABCD", right(single))
        keys.press("Tab")
        keys.press("Space")
        expect(card).to_contain_text("Right")

        card = lab.run_cell(2).locator(".ts-question")
        card.get_by_role("checkbox").first.focus()
        choose(keys, "ABCDE", right(several))
        keys.press("Enter")
        expect(card).to_contain_text("Right")

        lab.save()
        lab.restart_kernel()
        lab.open("quiz.ipynb")
        expect(lab.output(1).get_by_text("Show the answer")).to_be_visible()
    answers = load_progress().answers
    kept = [(answers[f"1.{name}"][0].correct, answers[f"1.{name}"][0].confidence) for name in NAMES]
    assert kept == [(False, "sure"), (True, "unsure"), (True, "sure")]
