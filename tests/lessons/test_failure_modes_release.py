"""The release audit as a tool: real tokenizers of each kind, and files as people save them."""

import codecs
import json
from pathlib import Path
from random import Random

import pytest
import regex
import tiktoken
from tokenizers import Tokenizer, decoders, models, normalizers, pre_tokenizers, processors

from course.errors import CourseError
from course.exchange import open_in_hugging_face
from course.release import (
    Policy,
    open_tokenizer,
    pick_languages,
    ranked_tokenizer,
    read_texts,
    show_audit,
)
from course.release.remedies import find_floor, show_remedies
from course.vocabularies import load_pattern, load_ranks
from grader import catalog, mode, reference
from grader.checking.live import check_answer
from grader.exercises.failure_modes._planted import plant
from grader.exercises.failure_modes.release_audit import EVERY_WORD, LANGUAGES, POLICY
from grader.running.program import Program
from grader.running.reading import read_code
from solutions.encoding_and_decoding import decode, encode, save_tokenizer
from solutions.failure_modes import mend_pattern, release_audit, token_premium

TEXT = "Call me Ishmael.\r\n\tCafé 1234, 日本語\r\n"
FILES = {"a.txt": TEXT, "empty.txt": ""}
ENGLISH = {"English": ["a sea"]}
PATTERN = load_pattern("r50k_base")
RANKS = {token: rank for token, rank in load_ranks("r50k_base").items() if rank < 600}


def audit(tokenizer):
    return release_audit(tokenizer, FILES, ENGLISH, Policy())


def opened(tokenizer, folder, **options):
    tokenizer.save(str(folder / "tokenizer.json"))
    return open_tokenizer(folder / "tokenizer.json", **options)


@pytest.fixture
def saved(tmp_path):
    folder = tmp_path / "my tokenizer"
    folder.mkdir()
    save_tokenizer(folder, RANKS, PATTERN)
    return folder


@pytest.mark.parametrize(
    ("trait", "faults"),
    [
        ("strips outer space", {"lossy"}),
        ("drops the sign ¤", {"lossy"}),
        ("obeys a typed <end>", {"forgeable"}),
        ("cuts digits by no rule", {"digits"}),
        ("has no Greek tokens", {"starved"}),
        ("has tokens for user names", {"absent"}),
        ("has no free id", {"unreserved"}),
        ("pairs digits from the right", set()),
        ("has gaps, and no reserved names", set()),
        ("spells out a typed <end> after a start token", set()),
        ("is sound", set()),
    ],
)
def test_each_planted_fault_is_found_and_no_other(trait, faults):
    files = {"a.txt": EVERY_WORD * 40 + "".join(f"{n:02}¤" for n in range(100))}
    assert release_audit(plant([trait], Random(0)), files, LANGUAGES, POLICY).faults == faults


@pytest.mark.parametrize(
    ("name", "digits", "reserved"),
    [("r50k_base", "irregular", 0), ("cl100k_base", "left", 16), ("o200k_base", "left", 19)],
)
def test_the_shipped_vocabularies(name, digits, reserved):
    found = audit(open_tokenizer(name))
    assert (found.digits, found.reserved) == (digits, reserved)
    assert not found.lossy and not found.forgeable


def test_one_vocabulary_gets_one_audit_however_it_is_opened(saved):
    open_in_hugging_face(saved)
    in_memory = audit(ranked_tokenizer("own", RANKS, PATTERN, {}, encode, decode))
    assert in_memory.tokens == {"a.txt": len(encode(TEXT, RANKS, PATTERN)), "empty.txt": 0}
    for source in (saved, str(saved / "ranks.tiktoken"), saved / "tokenizer.json"):
        assert audit(open_tokenizer(source)) == in_memory


def test_a_files_own_truncation_padding_dropout_and_template_do_not_change_the_count(saved):
    tokenizer = open_in_hugging_face(saved)
    tokenizer.enable_truncation(3)
    tokenizer.enable_padding(length=99)
    tokenizer.model.dropout = 0.9
    tokenizer.post_processor = processors.TemplateProcessing("! $A", special_tokens=[("!", 0)])
    assert opened(tokenizer, saved).encode(TEXT) == encode(TEXT, RANKS, PATTERN)


def test_hugging_face_forges_special_tokens_unless_told_not_to(saved):
    tokenizer = open_in_hugging_face(saved)
    tokenizer.add_special_tokens(["<|end|>"])
    assert audit(opened(tokenizer, saved)).forgeable == {"<|end|>"}
    assert audit(opened(tokenizer, saved, plain=True)).forgeable == set()


def test_a_word_piece_tokenizer_that_loses_text(tmp_path, capsys):
    pieces = ["[UNK]", "[unused0]", "a", "sea", *"0123456789", *(f"##{n}" for n in range(10))]
    tokenizer = Tokenizer(models.WordPiece({piece: i for i, piece in enumerate(pieces)}))
    tokenizer.normalizer = normalizers.Lowercase()
    tokenizer.pre_tokenizer = pre_tokenizers.Whitespace()
    tokenizer.decoder = decoders.WordPiece()
    given = (opened(tokenizer, tmp_path), FILES, {**ENGLISH, "Japanese": ["海です"]}, Policy())
    found = release_audit(*given)
    assert (found.digits, found.reserved, found.faults) == ("single", 1, {"lossy", "forgeable"})
    assert found.lossy & FILES.keys() == {"a.txt"}
    show_audit(found, *given)
    said = capsys.readouterr().out
    assert "too low where text is unknown: Japanese" in words(said)
    assert "Not judged" in said
    assert "Call·me" in said


def test_byte_fallback_pieces_are_single_bytes(tmp_path):
    pieces = ["<unk>", *(f"<0x{byte:02X}>" for byte in range(256)), "▁", "a", "▁a"]
    vocabulary = {piece: i for i, piece in enumerate(pieces)}
    model = models.BPE(vocabulary, [("▁", "a")], unk_token="<unk>", byte_fallback=True)
    candidate = opened(Tokenizer(model), tmp_path)
    assert candidate.specials == {"<unk>": 0}
    assert [token for token in candidate.tokens.values() if len(token) > 1] == [b" a"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "not JSON"),
        (b"\n\x0e\xff\xfe", "not JSON"),
        (b'{"a": 0}', 'no tokenizer\'s "model"'),
        (b'{"model": {"type": "BPE"}}', "not a tokenizer that Hugging Face can load"),
        (Tokenizer(models.BPE()).to_str().encode(), "no tokens"),
    ],
    ids=["empty", "binary", "vocab.json", "damaged", "untrained"],
)
def test_what_is_no_tokenizer_is_refused_with_the_cause(tmp_path, content, cause):
    (tmp_path / "tokenizer.json").write_bytes(content)
    with pytest.raises(CourseError, match=cause):
        open_tokenizer(tmp_path)


def test_a_missing_tokenizer_a_newer_one_and_a_bad_limit_are_named(saved, tmp_path):
    with pytest.raises(CourseError, match="r50k_base"):
        open_tokenizer("gpt-4")
    with pytest.raises(CourseError, match="holds no tokenizer"):
        open_tokenizer(tmp_path)
    (saved / "config.json").write_text(json.dumps({"version": 2}), encoding="utf-8")
    with pytest.raises(CourseError, match="version"):
        open_tokenizer(saved)
    with pytest.raises(CourseError, match="price"):
        Policy(price="2.50")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32"])
@pytest.mark.parametrize("text", [TEXT, ""])
def test_a_file_reads_the_same_in_every_unicode_encoding(tmp_path, encoding, text):
    (tmp_path / "a [1].txt").write_bytes(text.encode(encoding))
    assert list(read_texts(tmp_path / "a [1].txt").values()) == [text]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("café".encode("cp1252"), "not UTF-8"),
        (codecs.BOM_UTF16_LE + b"a", "not UTF-16"),
        (b"%PDF-1.7", "a PDF"),
        (b"PK\x03\x04", "Word"),
        (b"abcdefg\x00\x00\x00\x01", "NUL"),
        (None, "cannot be read"),
    ],
)
def test_an_unreadable_file_is_named_and_the_rest_are_read(tmp_path, capsys, content, cause):
    (tmp_path / "good.txt").write_bytes(b"sea")
    if content is not None:
        (tmp_path / "bad.txt").write_bytes(content)
    assert list(read_texts(tmp_path / "bad.txt", tmp_path / "good.txt").values()) == ["sea"]
    said = capsys.readouterr().out
    assert "bad.txt" in said and cause in said
    with pytest.raises(CourseError, match=f"no text to audit.\n.*bad.txt.*{cause}"):
        read_texts(tmp_path / "bad.txt")


def test_a_stray_nul_is_text(tmp_path):
    (tmp_path / "log.txt").write_bytes(b"Call me\x00 Ishmael")
    assert list(read_texts(tmp_path).values()) == ["Call me\x00 Ishmael"]


def test_an_old_encoding_is_read_once_it_is_named(tmp_path):
    (tmp_path / "a.txt").write_bytes("日本語".encode("shift_jis"))
    assert list(read_texts(tmp_path, fallback="shift_jis").values()) == ["日本語"]
    with pytest.raises(CourseError, match="no text encoding"):
        read_texts(tmp_path, fallback="klingon")


def test_folders_and_wildcards_give_each_file_once(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("x/docs/a.txt", "x/docs/sub/b.txt", "x/docs/.git/c.txt", "y/docs/a.txt"):
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(name, encoding="utf-8")
    texts = read_texts("x/docs", "y/docs", "**/*.txt")
    assert sorted(texts.values()) == ["x/docs/a.txt", "x/docs/sub/b.txt", "y/docs/a.txt"]
    assert texts["docs/sub/b.txt"] == "x/docs/sub/b.txt"


def test_one_path_and_a_list_of_paths_read_alike(tmp_path):
    (tmp_path / "a.txt").write_bytes(b"sea")
    assert read_texts(str(tmp_path)) == read_texts([tmp_path]) == {f"{tmp_path.name}/a.txt": "sea"}


def test_many_skipped_files_of_one_kind_do_not_bury_another(tmp_path, capsys):
    (tmp_path / "__pycache__").mkdir()
    (tmp_path / "__pycache__" / "a.pyc").write_bytes(b"\xcb\r\r\n\0\0\0")
    for n in range(40):
        (tmp_path / f"{n}.png").write_bytes(b"\x89PNG")
    (tmp_path / "good.txt").write_bytes(b"sea")
    (tmp_path / "old.csv").write_bytes("café".encode("cp1252"))
    assert list(read_texts(tmp_path, tmp_path / "*.md").values()) == ["sea"]
    said = capsys.readouterr().out
    assert len(said.splitlines()) == 6
    assert ".png and 27 more" in said and "old.csv" in said and "nothing matches" in said


@pytest.mark.parametrize(
    ("text", "encoding"), [("café", "cp1252"), ("Привет всему большому миру\n", "utf-16-le")]
)
def test_the_files_that_took_the_fallback_are_named(tmp_path, capsys, text, encoding):
    (tmp_path / "new.txt").write_bytes(text.encode())
    (tmp_path / "old.txt").write_bytes(text.encode(encoding))
    assert list(read_texts(tmp_path, fallback=encoding).values()) == [text, text]
    assert capsys.readouterr().out == f"Read as {encoding}: {tmp_path.name}/old.txt.\n"


def test_languages_are_picked_by_their_first_word_and_english_is_added():
    assert len(pick_languages([])) == 24
    assert list(pick_languages("arabic")) == ["English", "Arabic, Standard"]
    assert list(pick_languages(["Greek (monotonic)", "English"])) == [
        "English",
        "Greek (monotonic)",
    ]
    assert pick_languages(LANGUAGES) == LANGUAGES


@pytest.mark.parametrize(
    ("wanted", "cause"),
    [
        (["Polish"], "'Polish'. Choose from Amharic, Arabic,"),
        ({"Polish": ["morze"]}, "English"),
        ({**ENGLISH, "Polish": "morze"}, "list of passages"),
        ({**ENGLISH, "Polish": []}, "Polish has 0 and English has 1"),
    ],
)
def test_languages_that_cannot_be_compared_are_refused(wanted, cause):
    with pytest.raises(CourseError, match=cause):
        pick_languages(wanted)


def test_a_byte_level_vocabulary_that_lacks_a_byte_is_lossy(tmp_path):
    pieces = sorted({*pre_tokenizers.ByteLevel.alphabet()} - {chr(0x100 + 4)})
    tokenizer = Tokenizer(models.BPE({piece: i for i, piece in enumerate(pieces)}, []))
    tokenizer.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
    tokenizer.decoder = decoders.ByteLevel()
    assert audit(opened(tokenizer, tmp_path)).lossy == {"(rare bytes)"}


def report(capsys, tokenizer, languages, **limits):
    given = tokenizer, {}, languages, Policy(**limits)
    show_audit(release_audit(*given), *given)
    return capsys.readouterr().out


def words(said):
    return " ".join(said.split())


def row_of(language, said):
    """A language's figures and advice, on one line."""
    return " ".join(regex.search(rf"^ +{language} .*(\n {{12,}}\S.*)*", said, regex.M)[0].split())


@pytest.mark.parametrize(
    ("name", "limit", "row"),
    [
        (
            "r50k_base",
            3,
            "Hindi 8.63 3.76 training alone cannot reach 3: mend the pattern so that marks",
        ),
        ("cl100k_base", 3, "Hindi 5.43 2.75 train on more of it; keeping marks"),
        ("cl100k_base", 2, "Hindi 5.43 2.75 training alone cannot reach 2"),
        (
            "o200k_base",
            1,
            "Hindi 1.58 1.11 training alone cannot reach 1: mend the pattern so that it cuts",
        ),
    ],
)
def test_the_remedy_for_a_language_follows_from_its_floor(capsys, name, limit, row):
    said = report(capsys, open_tokenizer(name), pick_languages("Hindi"), max_premium=limit)
    assert row_of("Hindi", said).startswith(row)


def test_a_language_whose_marks_compose_is_sent_to_nfc_and_not_to_the_pattern(capsys):
    said = report(capsys, open_tokenizer("r50k_base"), pick_languages("Vietnamese"))
    assert "3.10 normalise it to NFC, which lowers the floor to 1.38" in row_of("Vietnamese", said)


def test_a_language_that_only_lacks_training_is_not_sent_to_the_pattern(capsys):
    said = report(capsys, open_tokenizer("r50k_base"), pick_languages(["Russian", "French"]))
    assert row_of("Russian", said).endswith("0.94 train on more of it")
    assert "mend" not in said and "  French" not in said


def test_a_token_for_every_pre_token_reaches_the_floor_and_mending_lowers_it():
    languages, floors = pick_languages("Hindi"), []
    english = sum(len(regex.findall(PATTERN, text)) for text in languages["English"])
    for pattern in PATTERN, mend_pattern(PATTERN):
        cut = [regex.findall(pattern, text) for texts in languages.values() for text in texts]
        whole = dict.fromkeys([*RANKS, *(piece.encode() for pieces in cut for piece in pieces)])
        ranks = {token: rank for rank, token in enumerate(whole)}
        best = tiktoken.Encoding("best", pat_str=pattern, mergeable_ranks=ranks, special_tokens={})
        tokenizer = ranked_tokenizer("own", RANKS, pattern, {}, encode, decode)
        floors.append(find_floor(tokenizer, languages["Hindi"], english))
        assert floors[-1].premium == token_premium(
            languages["Hindi"], languages["English"], best.encode
        )
    assert [floor.cuts_at_marks for floor in floors] == [True, False]
    assert floors[0].premium > 3 > 1.3 > floors[1].premium


def test_one_pattern_gives_one_floor_however_it_is_opened(saved):
    open_in_hugging_face(saved)
    in_memory = ranked_tokenizer("own", RANKS, PATTERN, {}, encode, decode)
    texts = [TEXT, "किताब 👩\u200d🚀"]
    floor = find_floor(in_memory, texts, 10)
    assert floor.cuts_at_marks
    for source in saved, saved / "tokenizer.json":
        assert find_floor(open_tokenizer(source), texts, 10) == floor


def test_no_floor_is_claimed_where_the_cuts_are_not_known(tmp_path, capsys):
    whole_texts = opened(Tokenizer(models.BPE({"a": 0}, [])), tmp_path)
    said = report(capsys, whole_texts, {"English": ["a"], "Other": ["aaaa"]})
    assert "cannot say how far training" in words(said) and "the floor" not in said


def test_a_limit_that_english_itself_breaks_is_named(capsys):
    said = report(capsys, open_tokenizer("r50k_base"), ENGLISH, max_premium=0.5)
    assert "cannot be met" in words(said)


def test_only_a_fault_that_was_found_gets_a_remedy(capsys):
    said = report(capsys, open_tokenizer("r50k_base"), ENGLISH)
    checks = [words(check) for check in regex.split(r"\n(?=[✓✗•])", said)[1:]]
    assert [check.split(":")[0] for check in checks if "What to do:" in check] == [
        "✗ Fault Digits",
        "✗ Fault Reserved slots",
    ]
    assert "learned to add only with single digits" in checks[2]
    assert checks[0].startswith("✓ OK Round trip") and checks[4].startswith("• Not judged")
    assert max(map(len, said.splitlines())) <= 88


def test_a_fault_and_its_remedy_share_a_tinted_box_and_names_stay_text(tmp_path, monkeypatch):
    shown = []
    monkeypatch.setattr("course.views.shell", lambda: True)
    monkeypatch.setattr("IPython.display.display", lambda data, raw: shown.append(data))
    lossy = opened(Tokenizer(models.BPE({"a": 0}, [])), tmp_path)
    given = lossy, {"<i>.txt": "b"}, {"English": ["a"], "<i>": ["aaaa"]}, Policy()
    show_audit(found := release_audit(*given), *given)
    markup = "".join(data["text/html"] for data in shown)
    boxes = regex.findall(r'ts-bad"[^>]*background-color[^>]*><b>✗</b> (Fault[^<]*)', markup)
    assert len(boxes) == len(found.faults) and all("What to do:" in box for box in boxes)
    assert "&lt;i&gt;.txt" in boxes[0] and "✗ lossy" in markup
    assert "<i>" not in markup and "<em>" not in markup and "<style" not in markup


def test_the_remedies_can_be_shown_alone(capsys):
    given = open_tokenizer("r50k_base"), {}, pick_languages("Hindi"), Policy()
    show_remedies(release_audit(*given), given[0], *given[2:])
    said = capsys.readouterr().out
    assert said.count("What to do:") == 3 and row_of("Hindi", said).startswith("Hindi 8.63")


# The worked answer of the first release, which had no steps to call.
SELF_CONTAINED = """
def release_audit(tokenizer, files, languages, policy):
    encode, specials = tokenizer.encode, tokenizer.specials
    ids = {name: encode(text) for name, text in files.items()}
    counts = Counter(token_id for file in ids.values() for token_id in file)
    merged = [token_id for token_id, token in tokenizer.tokens.items() if len(token) > 1]
    unused = {token_id for token_id in merged if not counts[token_id]}
    enough = counts.total() >= policy.evidence * len(tokenizer.tokens)

    lossy = {name for name, text in files.items() if tokenizer.decode(ids[name]) != text}
    lossy |= {name for name, text in PROBES.items() if tokenizer.decode(encode(text)) != text}
    forgeable = {name for name, token_id in specials.items() if token_id in encode(name)}
    digits = digit_policy(tokenizer.number_splits())
    english = languages["English"]
    premiums = {name: token_premium(texts, english, encode) for name, texts in languages.items()}
    gaps = tokenizer.size - len(tokenizer.tokens) - len(specials)
    reserved = gaps + sum("reserved" in name or "unused" in name for name in specials)

    found = {
        "lossy": bool(lossy),
        "forgeable": bool(forgeable),
        "digits": digits == "irregular",
        "starved": max(premiums.values()) > policy.max_premium,
        "absent": enough and len(unused) > policy.max_unused,
        "unreserved": not reserved,
    }
    return Audit(
        tokens={name: len(file) for name, file in ids.items()},
        cost={name: len(file) * policy.price / 1e6 for name, file in ids.items()},
        lossy=lossy,
        forgeable=forgeable,
        digits=digits,
        premiums=premiums,
        unused=unused,
        rare={token_id for token_id in merged if 0 < counts[token_id] < policy.rare_below},
        reserved=reserved,
        faults={fault for fault, present in found.items() if present},
    )
"""
STEPS = ("find_lossy", "find_forgeable", "count_reserved", "find_rare_tokens")


def verdict_before_the_steps_are_started(source):
    lesson = catalog.lesson_of("release_audit")
    blank = read_code(lesson.notebook)
    assert all(any(cell.startswith(f"def {step}(") for cell in blank) for step in STEPS)
    code = [*blank, *map(reference.answer_source, ("digit_policy", "token_premium")), source]
    names = vars(Program(code, lesson).load("notebook", [*STEPS, "release_audit"]))
    with mode.grading():
        assert {check_answer(step, names).status for step in STEPS} == {"not_started"}
        return check_answer("release_audit", names)


def test_a_self_contained_audit_passes_with_the_steps_not_started():
    assert verdict_before_the_steps_are_started(SELF_CONTAINED).status == "passed"


def test_an_audit_that_calls_the_steps_waits_for_them():
    verdict = verdict_before_the_steps_are_started(reference.answer_source("release_audit"))
    assert verdict.status == "waiting" and "find_lossy" in verdict.advice
