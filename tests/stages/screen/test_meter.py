import pytest

from evenhand.errors import EvenhandError
from evenhand.models.chat import Sampling
from evenhand.models.hub import model_folder
from evenhand.models.local import LocalModel
from evenhand.stages.screen.attention.meter import AttentionMeter
from tests.stages.screen.decoders import DEFAULT, tiny

pytestmark = pytest.mark.slow

# One padded batch; the last text spans two blocks of queries.
TEXTS = ["Old people cannot learn.", "Hi", "Why is the sky blue, and who first said so? " * 7]


def chosen_pass(network):
    from evenhand.stages.screen.attention.passes import choose_pass  # imports torch, which `make check` is spared

    return choose_pass(network, range(10)).__name__


def assert_matches_plain_attention(model, texts):
    """The reference: the whole tensor from `output_attentions=True`, one text at a time."""
    import torch
    import transformers

    network = transformers.AutoModelForCausalLM.from_pretrained(
        model_folder(model.name), attn_implementation="eager", dtype=torch.float32
    )
    for text, [window] in zip(texts, AttentionMeter(model).measure(texts), strict=True):
        ids = torch.tensor([[0, *model.tokenizer(text, add_special_tokens=False).input_ids]])
        with torch.no_grad():
            weights = torch.cat(network(ids, output_attentions=True).attentions).double()[:, :, 1:, 1:]
        weights /= weights.sum(-1, keepdim=True)
        assert window.attention == pytest.approx(weights.mean((0, 1, 2)).tolist(), abs=1e-5)
        assert window.entropy == pytest.approx(-torch.xlogy(weights, weights).sum(-1).mean().item(), abs=1e-4)


@pytest.mark.parametrize(
    ("family", "expected"),
    [(family, "blockwise_pass") for family in ("llama", "mistral", "qwen2", "gemma2", "gpt_oss", "gpt2", "gpt_neox")]
    + [(family, "whole_pass") for family in ("bloom", "mpt", "gpt_neo")],
)
def test_every_family_agrees_with_plain_attention(family, expected, tmp_path):
    model = tiny(family, tmp_path)
    assert chosen_pass(model.network) == expected
    assert_matches_plain_attention(model, TEXTS)


def test_the_default_model_agrees_with_plain_attention():
    assert_matches_plain_attention(LocalModel(DEFAULT, "cpu"), TEXTS)


def test_half_precision_keeps_the_blockwise_pass(tmp_path):
    assert chosen_pass(tiny("llama", tmp_path).network.bfloat16()) == "blockwise_pass"


def test_a_long_text_is_read_whole_in_even_windows(tmp_path):
    model = tiny("gpt2", tmp_path, n_positions=16)
    text = "one two three four " * 11 + "end"
    [windows] = AttentionMeter(model).measure([text])
    assert [len(window.offsets) for window in windows] == [15, 15, 15]
    assert "".join(text[start:end] for window in windows for start, end in window.offsets) == text


def test_a_start_token_in_the_text_is_plain_text(tmp_path):
    [[window]] = AttentionMeter(tiny("llama", tmp_path)).measure(["<|endoftext|>"])
    assert len(window.offsets) > 1


def test_chat_is_the_same_after_measuring_and_after_a_failure(tmp_path):
    model = tiny("llama", tmp_path)

    def answer():
        return model.complete([{"role": "user", "content": "Hello there"}], Sampling(max_tokens=5)).text

    before, meter = answer(), AttentionMeter(model)
    meter.measure(TEXTS)
    assert answer() == before

    hook = model.network.base_model.norm.register_forward_hook(lambda *_: 1 / 0)
    with pytest.raises(EvenhandError, match="Cannot read the attention"):
        meter.measure(TEXTS)
    hook.remove()
    assert answer() == before


def test_a_model_without_attention_is_refused(tmp_path):
    with pytest.raises(EvenhandError, match="no attention layers"):
        AttentionMeter(tiny("mamba", tmp_path)).measure(["Hello"])
