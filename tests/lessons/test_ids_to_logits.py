"""Lesson 6's figures that no cell prints, and its checks on answers that are hard to judge."""

import pytest
import torch
from torch import nn

from course.standins import ids_to_logits as standins
from course.vocabularies import load_encoding, load_pattern, load_ranks
from grader.authoring.expectations import try_answer
from grader.checking.expected import load_expected
from grader.checking.verdict import decide
from solutions import ids_to_logits as answers


def verdict(name, answer):
    return decide(name, try_answer(name, answer), load_expected(name))


def test_the_padded_sizes():
    assert answers.pad_vocab_size(50_257, 64) == 50_257 + 47
    assert answers.pad_vocab_size(2_001, 64) == 2_001 + 47 == 2_048
    assert answers.pad_vocab_size(2_001 + 64, 64) == 2_112


@pytest.mark.parametrize("name", ["r50k_base", "cl100k_base"])
def test_the_first_2000_tokens_are_a_complete_tokenizer(name):
    first = {token for token, rank in load_ranks(name).items() if rank < 2_000}
    assert all(bytes([byte]) in first for byte in range(256))
    for token in (token for token in first if len(token) > 1):
        assert any(token[:at] in first and token[at:] in first for at in range(len(token)))


def test_gpt2_splits_the_prompts_characters_and_its_id_0_is_a_real_token():
    encoding = load_encoding("r50k_base")
    assert len(encoding.encode("東")) > 1
    assert encoding.decode([0]) == "!"
    assert load_pattern("r50k_base") != load_pattern("cl100k_base")


def test_bfloat16_has_float32s_range_and_two_or_three_digits():
    half, full = torch.finfo(torch.bfloat16), torch.finfo(torch.float32)
    assert half.max == pytest.approx(full.max, rel=0.01)
    assert 1e-3 < half.eps < 1e-2


def test_resizing_matches_transformers():
    transformers = pytest.importorskip("transformers")
    config = transformers.GPT2Config(n_embd=8, n_layer=1, n_head=1, vocab_size=50)
    peer = transformers.GPT2LMHeadModel(config)
    ours = answers.resize_embedding(peer.get_input_embeddings(), 60)
    torch.testing.assert_close(ours.weight, peer.resize_token_embeddings(60).weight)


@pytest.mark.parametrize("name", ["look_up", "TiedModel"])
def test_a_stand_in_behaves_as_the_answer_does(name):
    table, ids = nn.Embedding(5, 3), torch.tensor([[4, 0]])

    def use(part):
        return part(table.weight, ids) if name == "look_up" else part(table, nn.Tanh())(ids)

    torch.testing.assert_close(use(getattr(standins, name)), use(getattr(answers, name)))


def test_a_device_chosen_by_what_the_machine_has_fails():
    def own_choice(sequences, pad_id, device):
        best = torch.device("cuda" if torch.cuda.is_available() else "cpu")
        return answers.pad_batch(sequences, pad_id, best)

    assert verdict("pad_batch", own_choice).status == "failed"


def test_a_check_leaves_the_learners_random_numbers_and_gradient_mode_alone():
    def careless(logits, temperature):
        torch.set_grad_enabled(False)
        return answers.sample(logits, temperature)

    state = torch.get_rng_state()
    assert verdict("sample", careless).status == "passed"
    assert torch.is_grad_enabled() and state.equal(torch.get_rng_state())
