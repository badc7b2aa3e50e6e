"""The base model, made trainable by one of the four methods."""

from typing import Any

import peft
import torch
import transformers

from evenhand.errors import EvenhandError, one_line, require
from evenhand.training.base import StartingModel
from evenhand.training.plan import Plan


def half_precision(device: torch.device, plan: Plan) -> bool:
    """Only bfloat16, which needs no loss scaling. Most CPUs emulate it, several times slower."""
    if device.type == "cpu":
        return plan.cpu_bfloat16
    return bool(device.type == "cuda" and torch.cuda.is_bf16_supported(including_emulation=False))


def trainable_network(base: StartingModel, plan: Plan, device: torch.device) -> Any:
    if base.has_encoder and plan.method == "prefix":
        raise EvenhandError(f"'{base.name}' is an encoder-decoder, and a prefix needs a causal model. Use lora.")
    transformers.set_seed(plan.seed)
    network = _load(base, plan, device)
    network.config.use_cache = False
    _keep_4bit_layers_differentiable(network)
    # A prefix lives in the attention cache, which checkpointed layers drop.
    if plan.gradient_checkpointing and plan.method != "prefix" and network.supports_gradient_checkpointing:
        # Renamed within transformers 5.
        enable = getattr(network, "activation_checkpointing_enable", None) or network.gradient_checkpointing_enable
        enable({"use_reentrant": False})
    if plan.method == "full":
        return network
    try:
        return _with_prefix(network, base, plan) if plan.method == "prefix" else _with_lora(network, plan)
    except Exception as error:  # peft does not know every architecture
        raise EvenhandError(f"'{base.name}' cannot be trained with {plan.method}: {one_line(error)}") from error


def trainable_weights(network: Any) -> dict[str, Any]:
    return {name: weight for name, weight in network.named_parameters() if weight.requires_grad}


def _load(base: StartingModel, plan: Plan, device: torch.device) -> Any:
    transformers.logging.disable_progress_bar()
    # Small updates to 16-bit weights round away, so weights that train stay in 32 bits.
    dtype = torch.bfloat16 if half_precision(device, plan) and plan.method != "full" else torch.float32
    options: dict[str, Any] = {"dtype": dtype, "device_map": {"": "cpu" if device.type == "cpu" else device}}
    if plan.method == "qlora":
        require("bitsandbytes", "train")
        options["quantization_config"] = transformers.BitsAndBytesConfig(
            load_in_4bit=True, bnb_4bit_quant_type="nf4", bnb_4bit_use_double_quant=True, bnb_4bit_compute_dtype=dtype
        )
    kind = transformers.AutoModelForSeq2SeqLM if base.has_encoder else transformers.AutoModelForCausalLM
    try:
        return kind.from_pretrained(base.folder, use_safetensors=True, **options)
    except Exception as error:  # a bad checkpoint or device fails in many ways
        raise EvenhandError(f"Cannot load the model '{base.name}' on {device}: {one_line(error)}") from error


def _keep_4bit_layers_differentiable(network: Any) -> None:
    """On a CPU with AVX-512 BF16, a validation makes bitsandbytes switch for good to a kernel with no gradient."""
    for layer in network.modules():
        if hasattr(layer, "support_avx512bf16_for_cpu"):
            layer.support_avx512bf16_for_cpu = False


def _with_lora(network: Any, plan: Plan) -> Any:
    config = peft.LoraConfig(
        task_type="SEQ_2_SEQ_LM" if network.config.is_encoder_decoder else "CAUSAL_LM",
        r=plan.rank,
        lora_alpha=plan.alpha,
        lora_dropout=plan.dropout,
        target_modules="all-linear",
    )
    return peft.get_peft_model(network, config)


def _with_prefix(network: Any, base: StartingModel, plan: Plan) -> Any:
    config = peft.PrefixTuningConfig(task_type="CAUSAL_LM", num_virtual_tokens=plan.prefix_tokens)
    tuned = peft.get_peft_model(network, config)
    # Random keys and values drown a trained model's attention. Those of real text leave it fluent from the start.
    text = " ".join([Plan.model_fields["instruction"].default] * plan.prefix_tokens)
    peft.initialize_kv_prefix_from_text(
        tuned.eval(), base.tokenizer, text=text, use_chat_template=False, max_length=plan.prefix_tokens
    )
    return tuned
