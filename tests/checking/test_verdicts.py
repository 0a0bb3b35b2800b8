"""Whatever a learner writes, the check ends and says something useful."""

import linecache
import textwrap
import threading

import pytest

from grader import catalog, reference
from grader.authoring.expectations import expect, try_answer
from grader.checking import causes
from grader.checking.attempt import run_cases
from grader.checking.live import check_answer
from grader.checking.report import as_html, as_text
from tests.notebooks import OVERLAPPING_MERGE

IMPORTS = """
from bisect import insort
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
import regex
from course.types import Pair, Ranks, Tokens, Word
"""
RIGHT_MERGE = reference.answer_source("merge").replace("def merge", "def right")
PARTS = [reference.answer_source(name) for name in catalog.names_before("train")]


def verdict(name, *sources):
    namespace = {"__name__": "__main__"}
    for number, source in enumerate([IMPORTS, RIGHT_MERGE, *map(textwrap.dedent, sources)]):
        label = f"<cell {number}>"
        linecache.cache[label] = (len(source), None, source.splitlines(True), label)
        exec(compile(source, label, "exec"), namespace)
    return check_answer(name, namespace)


def merge_with(body):
    return verdict("merge", "def merge(word, pair):\n" + textwrap.indent(body, "    "))


@pytest.fixture
def short_fuse(monkeypatch):
    for case in catalog.cases("merge", 0):
        monkeypatch.setattr(case, "seconds", 0.1)


def test_a_mistake_written_another_way_is_named_with_the_smallest_input():
    found = verdict("merge", OVERLAPPING_MERGE)
    assert (found.status, found.mistake, found.points) == ("failed", "overlapping_merge", 0)
    rows = {label: shown.text for label, shown in found.rows}
    assert rows == {"word": "|a|a|a|", "pair": "|a|a|", "expected": "|aa|a|", "yours": "|aa|aa|"}


@pytest.mark.parametrize(
    ("body", "mistake"),
    [
        ("return ()", "tokens_lost"),
        ("return word", "nothing_joined"),
        ("return word[99]", "reads_past_the_end"),
        ("return pair", "tokens_lost"),
    ],
)
def test_an_unknown_mistake_is_named_by_what_is_true_of_it(body, mistake):
    found = merge_with(body)
    assert (found.status, found.mistake) == ("failed", mistake)


@pytest.mark.parametrize("body", ["return ()", "return word", "return word[99]", "return pair"])
def test_fingerprints_alone_give_an_unknown_mistake_no_name(body, monkeypatch):
    monkeypatch.setattr(catalog, "explanation", lambda name: None)  # no rule is to cover one up
    monkeypatch.setattr(causes, "common", None)
    found = merge_with(body)
    assert (found.status, found.mistake) == ("failed", None)


@pytest.mark.parametrize("body", ["raise NotImplementedError()", "pass", "...", '"""Only this."""'])
def test_a_stub_is_not_started(body):
    assert merge_with(body).status == "not_started"


@pytest.mark.lengthy
@pytest.mark.parametrize(
    ("source", "said"),
    [
        ("def merge(word): return word", "yours is `merge(word)`"),
        ("def merge(a, b, c): return a", "the check calls `merge(word, pair)`"),
        ("def merge(pair, word): return right(word, pair)", "out of order"),
        ("merge = [1]", "is now a list"),
        ("def merge(word, pair): right(word, pair)", "returned None"),
        ("def merge(word, pair): yield from word", "should be tuple, but yours is generator"),
        (
            "def merge(word, pair): return tuple(map(str, word))",
            "should be bytes, but yours is str",
        ),
        ("def merge(word, pair): input()", "nobody is at the keyboard"),
        ("def merge(word, pair): raise SystemExit", "SystemExit"),
        ("def merge(word, pair): return merge(word, pair)", "RecursionError"),
        ("def merge(word, pair):\n a = []; a.append(a); return a", "RecursionError"),
        ("def merge(word, pair): return 10 ** 5000", "an int of 16,610 bits"),
        ("def merge(word, pair): return '\\ud800'", "\\ud800"),
    ],
)
def test_a_fault_of_form_is_explained(source, said):
    found = verdict("merge", source)
    assert found.status == "failed"
    assert said in as_text(found).encode().decode()


def test_a_traceback_has_only_the_learners_lines():
    found = merge_with("import json\nreturn json.loads('{')")
    assert dict(found.rows)["at"].text == "line 3, in merge: return json.loads('{')"


def test_a_changed_argument_fails_even_with_the_right_result():
    source = """
    def best_pair(counts):
        best = max(counts, key=lambda pair: (counts[pair], pair))
        del counts[best]
        return best
    """
    for _ in range(2):  # and the cases are none the worse for it
        assert "changed its argument `counts`" in verdict("best_pair", source).why


def test_a_shared_vocabulary_cannot_be_changed():
    found = verdict("encode", "def encode(text, ranks, pattern): ranks.clear()")
    assert "changed its argument `ranks`" in found.why


@pytest.mark.lengthy
@pytest.mark.parametrize(
    "body",
    [
        "while True: pass",
        "while True: print('x' * 1000)",
        "while True:\n try:\n  while True: pass\n except: pass",
        "try:\n while True: pass\nexcept: return right(word, pair)",
        "import itertools\nreturn tuple(x for x in itertools.count() if x < 0)",
    ],
)
@pytest.mark.parametrize("in_thread", [False, True], ids=["signal", "thread"])
def test_an_endless_loop_is_stopped(body, in_thread, short_fuse):
    found = []
    thread = threading.Thread(target=lambda: found.append(merge_with(body)), daemon=True)
    if in_thread:
        thread.start()
        thread.join(60)
    else:
        thread.run()
    assert found[0].status == "timed_out"


def test_a_memory_hog_is_stopped(monkeypatch):
    monkeypatch.setattr("course.watchdog.MOST_MEMORY", 20_000_000)
    assert "filled the memory" in merge_with("hoard = []\nwhile True: hoard.append([0] * 99)").why


def test_an_endless_generator_is_stopped():
    found = verdict("decode_stream", "def decode_stream(ids, tokens):\n while True: yield ''")
    assert found.status == "failed"
    assert "never ends" in as_text(found)


def test_an_endless_generator_is_tried_only_once():
    tries = []

    def endless(ids, tokens):
        tries.append(ids)
        while True:
            yield ""

    run_cases("decode_stream", {"decode_stream": endless}, ["ids", "tokens"])
    assert len(tries) == 1


def test_a_right_answer_that_prints_and_warns_passes_quietly(capsys):
    body = "import sys\nprint('x' * 999)\nprint('!', file=sys.stderr)\nreturn right(word, pair)"
    found = merge_with(body)
    assert found.status == "passed"
    assert "not shown" in found.note
    assert tuple(capsys.readouterr()) == ("", "")


def test_what_a_failing_case_printed_is_shown_as_text():
    found = merge_with("print('<img src=x>')\nraise ValueError('<script>')")
    assert "<img src=x>" in as_text(found)
    assert "<img" not in as_html(found)
    assert "<script" not in as_html(found)


ENCODING = "tiktoken.Encoding('x', pat_str=pattern, mergeable_ranks=dict(ranks), special_tokens={})"


@pytest.mark.parametrize(
    ("name", "source"),
    [
        ("merge", "from solutions.training_bpe import merge"),
        ("merge", "import solutions.training_bpe as s\nmerge = lambda w, p: s.merge(w, p)"),
        ("merge", "from solutions.mistakes.training_bpe.merge import on_a_stack as merge"),
        ("train", "from course.standins.training_bpe import train"),
        ("train", "from grader import mine\ndef train(*args): return mine('train')(*args)"),
        (
            "encode",
            f"import tiktoken\nencode = lambda text, ranks, pattern: {ENCODING}.encode(text)",
        ),
        (
            "encode",
            "import tiktoken\ndef encode(text, ranks, pattern):\n"
            " core = tiktoken._tiktoken.CoreBPE(dict(ranks), {}, pattern)\n"
            " try: return core.encode_ordinary(text)\n except BaseException: return []",
        ),
    ],
)
def test_handing_the_job_on_fails(name, source):
    found = verdict(name, source)
    assert found.status == "failed"
    assert "hands the job to" in found.advice


def test_importing_a_library_or_drawing_tokens_is_not_handing_the_job_on():
    body = """import tiktoken, sentencepiece
from course.views import show_tokens
from course.vocabularies import load_encoding
if not word: show_tokens("debugging", load_encoding("r50k_base"))
return right(word, pair)"""
    assert merge_with(body).status == "passed"


@pytest.mark.parametrize(
    "merge", ["def merge(word, pair): raise NotImplementedError()", "del merge"]
)
def test_an_answer_waits_for_an_unwritten_one(merge):
    found = verdict("train", *PARTS, merge, reference.answer_source("train"))
    assert (found.status, found.points) == ("waiting", 0)
    assert "`merge`" in found.advice


def test_a_failure_points_to_the_wrong_answer_that_it_calls():
    found = verdict("train", *PARTS, OVERLAPPING_MERGE, reference.answer_source("train"))
    assert (found.status, found.mistake) == ("failed", None)
    assert "It calls `merge`" in found.advice


def test_subclasses_and_numpy_integers_pass():
    source = """
    import numpy
    def count_pairs(words, unused=None):
        counts = defaultdict(numpy.int64)
        for word in words:
            for i in range(1, len(word)):
                counts[word[i - 1], word[i]] += words[word]
        return counts
    """
    assert verdict("count_pairs", source).status == "passed"


def test_an_object_that_equals_everything_fails():
    source = "class Yes(tuple):\n __eq__ = lambda *_: True\nmerge = lambda word, pair: Yes()"
    assert verdict("merge", source).status == "failed"


@pytest.mark.parametrize(
    ("name", "mistake"), [("generate_cached", "first_place"), ("attend_cached", "mask_of_floats")]
)
def test_a_mistake_keeps_its_name_where_one_float_is_rounded_the_other_way(name, mistake):
    expected = expect(name)
    marks = expected.mistakes[mistake].marks
    marks[max(marks)] = "spoilt"
    attempt = try_answer(name, reference.mistakes(name)[mistake])
    assert causes.diagnose(name, attempt, expected).mistake == mistake


def test_one_result_in_common_names_no_mistake_when_every_case_fails():
    expected = expect("spell_out", seed=7)  # on hidden cases, no rule can name a better cause
    assert len(expected.mistakes["space_for_nothing"].marks) == 1
    attempt = try_answer("spell_out", lambda word: " ", seed=7)
    assert causes.diagnose("spell_out", attempt, expected).mistake is None
