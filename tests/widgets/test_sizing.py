import pytest

from course.errors import CourseError
from course.widgets import sizing_explorer
from course.widgets.models import MODELS, parameters
from course.widgets.sizing import SizingExplorer

LLAMA = {"hidden_size": 4096, "num_hidden_layers": 32, "num_attention_heads": 32}
LLAMA_3 = {**LLAMA, "vocab_size": 128_256, "num_key_value_heads": 8}
SMALL = {"hidden_size": 2048, "tie_word_embeddings": True}
GEMMA = {"num_attention_heads": 8, "num_key_value_heads": 1, "intermediate_size": 16_384}
CONFIGS = {
    "GPT-2": ("gpt2", {}),
    "GPT-2 XL": ("gpt2", {"n_embd": 1600, "n_layer": 48, "n_head": 25}),
    "GPT-3": ("gpt2", {"n_embd": 12_288, "n_layer": 96, "n_head": 96, "n_positions": 2048}),
    "Gemma 2B": ("gemma", {**SMALL, **GEMMA, "num_hidden_layers": 18}),
    "Llama-2-7B": ("llama", LLAMA),
    "Llama-3-8B": ("llama", {**LLAMA_3, "intermediate_size": 14_336}),
    "Llama-3.2-1B": (
        "llama",
        {**LLAMA_3, **SMALL, "intermediate_size": 8192, "num_hidden_layers": 16},
    ),
}


@pytest.mark.slow
@pytest.mark.parametrize("name", MODELS)
def test_a_preset_has_as_many_parameters_as_transformers_builds(name):
    import torch
    from transformers import AutoConfig, AutoModelForCausalLM

    kind, settings = CONFIGS[name]
    with torch.device("meta"):
        model = AutoModelForCausalLM.from_config(AutoConfig.for_model(kind, **settings))
    assert sum(parameters(MODELS[name]).values()) == model.num_parameters()


def test_every_preset_can_be_set_on_the_sliders():
    panel = SizingExplorer("Llama-3-8B")
    assert "8,030,261,248" in panel.view.value and "16.1 GB" in panel.view.value
    for name in MODELS:
        panel.presets[name].click()
        assert panel.rendering.text.startswith(f"{name}: V =")


def test_the_view_follows_every_control():
    panel = SizingExplorer("GPT-2")
    for figure in ("38,597,376", "124,439,808", "31.0%", "77.2 MB"):
        assert figure in panel.view.value
    panel.tied.value = False
    assert f"{124_439_808 + 38_597_376:,}" in panel.view.value
    panel.vocab_size.value, panel.d_model.value, panel.bits.value = 50_000, 4096, 32
    assert "204,800,000" in panel.view.value and "819 MB" in panel.view.value
    panel.depth.value = 1
    assert "1 block," in panel.view.value and "GPT-2, changed" in panel.view.value


def test_an_unknown_preset_lists_the_known():
    with pytest.raises(CourseError, match="Choose GPT-2"):
        sizing_explorer("GPT-9")
