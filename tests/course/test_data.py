import copy
import lzma

import pytest
import tiktoken
from tiktoken_ext import openai_public

from course import files, vocabularies
from course.corpora import CORPORA, load_corpus, load_declaration
from course.errors import CourseError
from course.pieces import pieces_html, pieces_text
from course.vocabularies import VOCABULARIES, load_encoding, load_ranks


@pytest.mark.parametrize("name", VOCABULARIES)
def test_a_vocabulary_is_defined_as_tiktoken_defines_it(name, monkeypatch):
    monkeypatch.setattr(openai_public, "load_tiktoken_bpe", lambda _, expected_hash: expected_hash)
    theirs, ours = getattr(openai_public, name)(), vocabularies._DEFINITIONS[name]
    assert (ours.sha256, ours.pattern, ours.specials) == (
        theirs["mergeable_ranks"],
        theirs["pat_str"],
        theirs["special_tokens"],
    )
    assert isinstance(load_encoding(name), tiktoken.Encoding)


@pytest.mark.parametrize(
    ("content", "cause"), [(lzma.compress(b"IQ== 0\n"), "SHA-256"), (b"junk", "damaged")]
)
def test_an_altered_vocabulary_is_refused(content, cause, tmp_path, monkeypatch):
    files.write_whole(tmp_path / "vocabularies" / "r50k_base.tiktoken.xz", content)
    monkeypatch.setattr(files, "DATA", tmp_path)
    with pytest.raises(CourseError, match=cause):
        load_ranks.__wrapped__("r50k_base")


def test_a_shared_table_is_read_only_and_its_copies_are_not():
    ranks = load_ranks("r50k_base")
    with pytest.raises(TypeError, match="read-only"):
        ranks[b"new"] = 1
    assert {type(ranks.copy()), type(copy.copy(ranks)), type(ranks | {})} == {dict}


def test_the_corpora_are_whole():
    assert [len(load_corpus(name).encode()) for name in CORPORA] == [1_194_394, 1_550_340, 958_126]
    assert [len(articles) for articles in load_declaration().values()] == [30] * 24


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32"])
def test_text_is_read_however_it_was_saved(encoding):
    assert files.decode_text("a café\r\n".encode(encoding), "notes") == "a café\r\n"


def test_text_that_is_not_unicode_is_refused_with_its_place():
    with pytest.raises(CourseError, match="notes is not UTF-8 text: byte 3 is 0xe9"):
        files.decode_text("café!".encode("cp1252"), "notes")


def test_nothing_in_a_token_is_invisible_or_markup():
    pieces = [b" a", b"\r\n", b"\xe6\x97", "\ufeff".encode(), b"<b>"]
    assert pieces_text(pieces) == r"|·a|\r\n|\xe6\x97|\ufeff|<b>|"
    assert "<b>" not in pieces_html(pieces)
