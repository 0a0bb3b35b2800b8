from functools import partial

import pytest
import regex
from hypothesis import given, settings
from hypothesis import strategies as st

from course.errors import CourseError
from course.vocabularies import VOCABULARIES, load_pattern, load_ranks
from course.widgets import controls, encoding_stepper, training, training_stepper
from course.widgets.encoding import walk_encoding
from course.widgets.stepping import Stepper, render_step
from course.widgets.training import walk_training
from tests.widgets import answers

PATTERN = load_pattern("r50k_base")
BYTES = {bytes([code]): code for code in range(256)}
seeded = settings(derandomize=True, deadline=None, max_examples=40)


def opening(walk):
    return render_step(walk, walk.opening).text


@seeded
@given(st.text("aab é\n", max_size=30))
def test_a_right_trainer_is_followed_to_the_end(text):
    walk = walk_training(answers.train, text, PATTERN)
    assert walk.tone == "good"
    assert len(walk.steps) == len(answers.train(text, 999, PATTERN)) + 1


@seeded
@given(st.text("abc ", max_size=30))
def test_a_wrong_trainer_is_stopped_at_its_first_wrong_merge(text):
    both = zip(answers.train(text, 999, PATTERN), answers.train_first_seen(text, 999, PATTERN))
    first = next((step for step, (a, b) in enumerate(both, 1) if a != b), None)
    walk = walk_training(answers.train_first_seen, text, PATTERN)
    assert (len(walk.steps) if walk.tone == "bad" else None) == first


def test_a_training_step_shows_the_words_and_the_counts():
    text = render_step(walk_training(answers.train, "aaab aab aab", PATTERN), 1).text
    assert "|·|aa|b| ×2  |aa|a|b| ×1" in text
    assert "|aa|b|  2  expected, yours\n  |·|aa|  2\n" in text


@pytest.mark.parametrize(
    ("train", "said"),
    [
        (answers.train_first_seen, "greater pair wins a tie"),
        (lambda t, v, p: answers.train(t, v + 1, p), "so 1 is expected"),
        (lambda t, v, p: answers.train(t, v, p)[::-1], "do not start with"),
        (lambda t, v, p: [(b"x", b"y")], "not neighbours"),
        (lambda t, v, p: [(b"a", b"d")], "seen 1 time, but |b|c| is seen 2 times"),
        (lambda t, v, p: (answers.train(t, v, p) * 2)[: v - 256], "no pair is left"),
        (lambda t, v, p: [(97, 98)], "A merge is a tuple"),
    ],
)
def test_a_training_fault_is_named(train, said):
    walk = walk_training(train, "abc abc ad", PATTERN)
    assert walk.tone == "bad" and said in opening(walk)


def test_a_long_training_text_is_cut_and_says_so(monkeypatch):
    monkeypatch.setattr(training, "MOST_STEPS", 2)
    walk = walk_training(answers.train, "a" * 1_000_000, PATTERN)
    assert walk.tone == "good" and "first 10,000 characters" in walk.summary
    assert len(render_step(walk, 0).markup) < 30_000


@seeded
@given(st.text("aaetsn 日🙂", min_size=1, max_size=12), st.sampled_from(VOCABULARIES))
def test_a_right_encoder_is_never_marked_wrong(text, name):
    assert walk_encoding(answers.encode_piece, text, load_ranks(name)).tone == "good"


@seeded
@given(st.text("aaetsno", min_size=1, max_size=10))
def test_an_encoder_with_a_wrong_result_is_always_caught(text):
    ranks = load_ranks("r50k_base")
    for wrong in (answers.longest_match, partial(answers.encode_piece, side=-1)):
        if wrong(text.encode(), ranks) != answers.encode_piece(text.encode(), ranks):
            assert walk_encoding(wrong, text, ranks).tone == "bad"


def test_a_token_that_no_merge_reaches_is_not_expected():
    assert walk_encoding(answers.encode_piece, "abc", {**BYTES, b"abc": 256}).tone == "good"


@pytest.mark.parametrize(
    ("encode", "text", "said"),
    [
        (answers.longest_match, " woe", "Expected |·w|oe|\n  Yours    |·wo|e|"),
        (answers.longest_match, " woe", "It makes |·wo|, which is not expected"),
        (partial(answers.encode_piece, side=-1), "lll", "leftmost goes first"),
        (partial(answers.encode_piece, most=1), " woe", "stops too soon: |o|e|"),
        (lambda piece, ranks: [ranks[piece[:1]]], " woe", "do not join back"),
        (lambda piece, ranks: [piece], " woe", "should hold ids"),
        (lambda piece, ranks: [-1], " woe", "not in the ranks"),
    ],
)
def test_an_encoding_fault_is_named(encode, text, said):
    walk = walk_encoding(encode, text, load_ranks("r50k_base"))
    assert walk.tone == "bad" and said in opening(walk)


@pytest.mark.parametrize(
    "walk_with",
    [
        lambda function: walk_training(function, "<b>gone", PATTERN),
        lambda function: walk_encoding(function, "<b>gone", load_ranks("r50k_base")),
    ],
)
@pytest.mark.parametrize(
    ("function", "tone", "said"),
    [
        (answers.unwritten, "note", "not written yet"),
        (answers.raises, "bad", "raised KeyError"),
        (answers.endless, "bad", "It printed:\nagain"),
        (lambda *arguments: None, "bad", "Is a return missing?"),
        (lambda *arguments: {}, "bad", "type dict"),
        (lambda only: [], "bad", "TypeError"),
    ],
)
def test_an_unusable_answer_still_gets_the_first_step(walk_with, function, tone, said, impatient):
    walk = walk_with(function)
    text, markup = render_step(walk, 0)
    assert walk.tone == tone and said in text and "|g|o|n|e|" in text
    assert "<b>gone" not in markup and len(text) < 3000


def test_the_controls_move_along_the_walk_and_open_on_a_fault():
    walk_on = partial(walk_encoding, answers.longest_match, ranks=load_ranks("r50k_base"))
    stepper = Stepper("x", controls.text_box(" the", "Piece", 1), walk_on)
    stepper.back.click()
    assert "Step 1 of 3" in stepper.view.value
    stepper.next.click()
    assert "Step 2 of 3" in stepper.view.value
    stepper.text.value = " woe"
    assert "✗ It makes |·wo|" in stepper.rendering.text
    stepper.text.value = ""
    assert "Type a word" in stepper.view.value
    stepper.text.value = "\ud800" * 1000
    assert "first 48 bytes" in stepper.view.value


def test_the_steps_are_buttons_when_live_and_plain_words_in_the_picture():
    walk_on = partial(walk_encoding, answers.encode_piece, ranks=load_ranks("r50k_base"))
    stepper = Stepper("x", controls.text_box(" the", "Piece", 1), walk_on)
    buttons = stepper.trail.widget.children
    assert [button.description for button in buttons] == ["1 ✓ ·t", "2 ✓ he", "3 ✓ ·the"]
    buttons[2].click()
    assert "Step 3 of 3" in stepper.view.value and "ts-trail" not in stepper.view.value
    assert ["ts-chosen" in button._dom_classes for button in buttons] == [False, False, True]
    trail = stepper.rendering.markup.partition("ts-trail")[2].partition("</div>")[0]
    assert "3 ✓ ·the" in trail and "border" not in trail and "background" not in trail
    stepper.text.value = ""
    assert stepper.trail.widget.children == ()


def test_a_compiled_pattern_is_accepted():
    assert walk_training(answers.train, "ab ab", regex.compile(r"\S+")).tone == "good"


def test_bad_arguments_are_named():
    with pytest.raises(CourseError, match="train itself"):
        training_stepper([])
    with pytest.raises(CourseError, match="pattern"):
        training_stepper(answers.train, pattern="(")
    with pytest.raises(CourseError, match="ranks must"):
        encoding_stepper(answers.encode_piece, ranks={0: b"a"})
