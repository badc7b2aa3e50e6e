"""Real decoders for tests: tiny random ones of several families, with the default model's tokenizer."""

from functools import cache

from evenhand.models.hub import model_folder
from evenhand.models.local import LocalModel
from evenhand.settings import Settings

DEFAULT = Settings.model_fields["attention_model"].default
_SIZES = {"hidden_size": 32, "num_hidden_layers": 2, "num_attention_heads": 4}
_GROUPED = _SIZES | {"num_key_value_heads": 2, "intermediate_size": 32, "head_dim": 8}
FAMILIES = {
    "llama": _GROUPED,
    "mistral": _GROUPED | {"sliding_window": 5},
    "qwen2": _GROUPED,
    "gemma2": _GROUPED | {"sliding_window": 5, "attn_logit_softcapping": 2.0, "query_pre_attn_scalar": 4},
    "gpt_oss": _GROUPED | {"sliding_window": 5, "num_local_experts": 2, "num_experts_per_tok": 1},
    "gpt2": _SIZES | {"scale_attn_by_inverse_layer_idx": True},
    "gpt_neox": _SIZES | {"intermediate_size": 32},
    "bloom": _SIZES,
    "mpt": _SIZES,
    "gpt_neo": _SIZES | {"attention_types": [[["global", "local"], 1]], "window_size": 5},
    "mamba": {"hidden_size": 16, "num_hidden_layers": 1},
}


@cache
def _tokenizer():
    import transformers

    return transformers.AutoTokenizer.from_pretrained(model_folder(DEFAULT))


def tiny(family, folder, **changes):
    import torch
    import transformers

    tokens = {"vocab_size": len(_tokenizer()), "bos_token_id": 0, "eos_token_id": 0, "pad_token_id": None}
    # Large weights, so that attention is far from uniform.
    config = transformers.AutoConfig.for_model(family, initializer_range=0.3, **tokens, **FAMILIES[family] | changes)
    torch.manual_seed(0)
    transformers.AutoModelForCausalLM.from_config(config).save_pretrained(folder)
    _tokenizer().save_pretrained(folder)
    return LocalModel(str(folder), "cpu")
