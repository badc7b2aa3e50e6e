"""What must hold for each of the four methods."""

import json
import re
import shutil

import pytest
import torch
import transformers
from huggingface_hub import ModelCard

from evenhand.errors import EvenhandError
from evenhand.models.chat import Sampling
from evenhand.models.tuned import TunedModel
from evenhand.training.base import StartingModel
from evenhand.training.examples import examples_of, hold_out
from evenhand.training.loss import AnswerLoss, tensors_of
from evenhand.training.network import trainable_network, trainable_weights
from evenhand.training.pair_files import Layout, read_pairs
from evenhand.training.plan import Plan
from tests.tiny_models import CHAT_TEMPLATE, PAIRS, save_tiny_model

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("one_thread")]

RATES = {"qlora": 1e-2, "lora": 1e-2, "prefix": 0.1, "full": 5e-3}
TEXTS = [PAIRS[0][0], "the pilot", f"{PAIRS[7][0]} and {PAIRS[12][0]}"]


@pytest.fixture(scope="module")
def trained(train, tmp_path_factory):
    results = {}

    def result_of(method):
        if method not in results:
            merge = ["--merge"] * ("lora" in method)
            out = tmp_path_factory.mktemp(method)
            results[method] = (
                out,
                train(out, "--method", method, "--max-steps", 30, *merge, learning_rate=RATES[method]),
            )
        return results[method]

    return result_of


def rewrites(model, texts=TEXTS):
    return model.complete_many([model.messages_for(text) for text in texts], Sampling(max_tokens=8))


def examples_in(pairs, base, plan):
    base = StartingModel(str(base))
    return examples_of(read_pairs(pairs, Layout()), base, base.prompt_for(plan.instruction), plan)


def plain_loss(network, examples):
    """transformers' own loss, one unpadded pair at a time."""
    total = 0
    for prompt, answer, _ in examples:
        ids, labels = torch.tensor([prompt + answer]), torch.tensor([[-100] * len(prompt) + answer])
        total += network(input_ids=ids, attention_mask=torch.ones_like(ids), labels=labels).loss * len(answer)
    return total / sum(len(example.answer) for example in examples)


@pytest.mark.parametrize("method", RATES)
def test_the_loss_falls_and_the_reloaded_result_keeps_the_gain(trained, method, base, pairs):
    out, record = trained(method)
    before, after = record["validation_loss"]["0"], record["validation_loss"]["30"]
    assert after < 0.85 * before
    assert record["train_loss"]["30"] < record["train_loss"]["1"]
    plan = Plan(**record["plan"])
    held_out = hold_out(examples_in(pairs, base, plan), plan.validation_share, plan.validation_limit)
    # QLoRA trained against 4-bit weights, and is reloaded on the unquantized ones.
    tolerance = 0.1 if method == "qlora" else 0.002
    assert plain_loss(TunedModel(out, "cpu").network, held_out).item() == pytest.approx(after, rel=tolerance)


@pytest.mark.parametrize("method", RATES)
def test_a_batch_gives_the_answers_of_single_prompts(trained, method):
    model = TunedModel(trained(method)[0], "cpu")
    singly = [model.complete(model.messages_for(text), Sampling(max_tokens=8)).text for text in TEXTS]
    assert [answer.text for answer in rewrites(model)] == singly
    assert rewrites(model, []) == []


@pytest.mark.parametrize("method", RATES)
def test_the_cards_own_code_runs_without_evenhand(trained, method):
    out, record = trained(method)
    card = ModelCard.load(out / "README.md")
    names = {"folder": str(out), "text": TEXTS[0]}
    exec(re.search(r"```python\n(.*?)```", card.text, re.S)[1].replace("=128", "=8"), names)
    assert names["rewrite"] == rewrites(TunedModel(out, "cpu"))[0].text
    assert card.data["co2_eq_emissions"]["source"] == "codecarbon"
    assert record["energy_kwh"] > 0
    assert record["co2_kg"] > 0
    assert (out / "loss.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize("method", ["lora", "qlora"])
def test_a_merged_model_matches_its_adapter(trained, method, base):
    out, ids = trained(method)[0], torch.arange(3, 40)[None]
    adapter, merged, untuned = (
        transformers.AutoModelForCausalLM.from_pretrained(str(folder))(ids).logits
        for folder in (out, out / "merged", base)
    )
    torch.testing.assert_close(merged, adapter, atol=1e-4, rtol=1e-4)
    assert (merged - untuned).abs().max() > 0.5
    assert rewrites(TunedModel(out / "merged", "cpu")) == rewrites(TunedModel(out, "cpu"))


def test_full_tuning_learns_to_rewrite_and_to_stop(trained):
    answers = rewrites(TunedModel(trained("full")[0], "cpu"), [source for source, _ in PAIRS])
    assert sum(answer.text == target for answer, (_, target) in zip(answers, PAIRS, strict=True)) >= 15
    assert {answer.finish_reason for answer in answers} == {"stop"}


def test_qlora_trains_on_nested_nf4_weights(base):
    network = trainable_network(StartingModel(str(base)), Plan(method="qlora"), torch.device("cpu"))
    quantized = [weight.quant_state for weight in network.parameters() if hasattr(weight, "quant_state")]
    assert len(quantized) == 14
    assert all(state.quant_type == "nf4" and state.nested for state in quantized)


def test_a_validation_leaves_qloras_gradients_as_they_were(base, monkeypatch):
    monkeypatch.setattr("bitsandbytes.nn.modules.has_avx512bf16", lambda: True)
    network = trainable_network(StartingModel(str(base)), Plan(method="qlora", dropout=0), torch.device("cpu"))
    ids, weights = torch.arange(3, 40)[None], list(trainable_weights(network).values())

    def gradients():
        return torch.autograd.grad(network.train()(input_ids=ids, labels=ids).loss, weights)

    before = gradients()
    with torch.no_grad():
        network.eval()(input_ids=ids)
    torch.testing.assert_close(gradients(), before)


def test_the_papers_preset_trains(train, tmp_path):
    record = train(tmp_path, "--preset", "paper")
    expected = {"method": "qlora", "rank": 64, "alpha": 16, "dropout": 0.2, "learning_rate": 2e-4, "batch_size": 16}
    assert record["plan"].items() >= expected.items()
    assert record["validation_loss"]["2"] < record["validation_loss"]["0"]


@pytest.mark.parametrize("architecture", ["llama", "qwen2", "qwen3", "gemma2"])
def test_the_shortcuts_change_neither_loss_nor_gradients(architecture, pairs, tmp_path):
    base = save_tiny_model(tmp_path, architecture=architecture)
    plan = Plan(method="full", gradient_checkpointing=False)
    network = trainable_network(StartingModel(str(base)), plan, torch.device("cpu"))
    batch, weights = examples_in(pairs, base, plan)[::7], list(trainable_weights(network).values())
    quick, plain = AnswerLoss(network, plan)(**tensors_of(batch, has_encoder=False))["loss"], plain_loss(network, batch)
    torch.testing.assert_close(quick, plain)
    torch.testing.assert_close(
        torch.autograd.grad(quick, weights), torch.autograd.grad(plain, weights), atol=1e-4, rtol=1e-3
    )


NO_SYSTEM_ROLE = "{% if messages[0].role == 'system' %}{{ raise_exception('no') }}{% endif %}" + CHAT_TEMPLATE


@pytest.mark.parametrize(("template", "stop"), [(None, 0), (NO_SYSTEM_ROLE, 2)])
def test_a_base_with_no_system_role_gets_the_instruction_in_the_user_turn(train, tmp_path, template, stop):
    train(tmp_path / "out", "--max-steps", 1, base=save_tiny_model(tmp_path / "base", template))
    model = TunedModel(tmp_path / "out")
    [message] = model.messages_for("a {text}")
    assert message["content"].startswith("Debias\n\na {text}")
    assert model.manifest.stop_token == stop


def test_a_cached_base_is_named_by_its_hub_id_and_never_by_its_path(train, base, tmp_path):
    snapshot = shutil.copytree(base, tmp_path / "models--org--tiny" / "snapshots" / "abc")
    train(tmp_path / "out", "--max-steps", 1, base=snapshot)
    assert TunedModel(tmp_path / "out").manifest.base == "org/tiny"
    files = [path for path in (tmp_path / "out").rglob("*") if path.is_file()]
    assert [path.name for path in files if str(tmp_path).encode() in path.read_bytes()] == []


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda out: (out / "evenhand.json").unlink(), "not a result of `evenhand train`"),
        (lambda out: (out / "evenhand.json").write_text(json.dumps({"format": 2})), "newer Evenhand"),
        (lambda out: (out / "adapter_config.json").write_text("{"), "is damaged"),
        (lambda out: (out / "adapter_model.safetensors").write_text("x"), "Cannot load the adapter"),
        (lambda out: (out / "adapter_model.safetensors").rename(out / "adapter_model.bin"), "no adapter_model.safe"),
    ],
)
def test_a_damaged_result_is_explained(trained, tmp_path, damage, message):
    out = shutil.copytree(trained("lora")[0], tmp_path / "out")
    damage(out)
    with pytest.raises(EvenhandError, match=message):
        rewrites(TunedModel(out, "cpu"))
