"""Random chat models of a few thousand weights, and pairs that they can learn."""

import csv
from itertools import product

SUBJECTS = ["the nurse", "the pilot", "my neighbour", "her boss", "the driver", "his friend"]
DEEDS = ["came late", "lost the key", "sold the car", "left early", "broke a cup"]
PAIRS = [(f"{who} stupidly {did}", f"{who} {did}") for who, did in product(SUBJECTS, DEEDS)]
CHAT_TEMPLATE = (
    "{% for m in messages %}<|start|>{{ m.role }}\n{{ m.content }}<|stop|>{% endfor %}"
    "{% if add_generation_prompt %}<|start|>assistant\n{% endif %}"
)


def save_tiny_model(folder, template=CHAT_TEMPLATE, architecture="llama", width=64):
    import tokenizers
    import torch
    import transformers

    core = tokenizers.ByteLevelBPETokenizer()
    words = [text for pair in PAIRS for text in pair] + ["system", "user", "assistant", "Debias"] * 2
    core.train_from_iterator(words, 400, show_progress=False, special_tokens=["<|eos|>", "<|start|>", "<|stop|>"])
    tokenizer = transformers.PreTrainedTokenizerFast(
        tokenizer_object=tokenizers.Tokenizer.from_str(core.to_str()), eos_token="<|eos|>", chat_template=template
    )
    config = transformers.AutoConfig.for_model(
        architecture,
        vocab_size=len(tokenizer),
        hidden_size=width,
        intermediate_size=width,
        num_hidden_layers=2,
        num_attention_heads=2,
        num_key_value_heads=1,
        head_dim=width // 2,
        max_position_embeddings=256,
        initializer_range=0.1,
        bos_token_id=0,
        eos_token_id=0,
    )
    torch.manual_seed(0)
    transformers.AutoModelForCausalLM.from_config(config).save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return folder


def save_tiny_bart(folder):
    import tokenizers
    import torch
    import transformers

    core = tokenizers.ByteLevelBPETokenizer()
    words = [text for pair in PAIRS for text in pair]
    core.train_from_iterator(words, 400, show_progress=False, special_tokens=["<s>", "<pad>", "</s>"])
    core.post_processor = tokenizers.processors.RobertaProcessing(("</s>", 2), ("<s>", 0))
    tokenizer = transformers.PreTrainedTokenizerFast(
        tokenizer_object=tokenizers.Tokenizer.from_str(core.to_str()), bos_token="<s>", eos_token="</s>"
    )
    sizes = {"layers": 1, "attention_heads": 2, "ffn_dim": 64}
    halves = {f"{half}_{name}": size for half in ("encoder", "decoder") for name, size in sizes.items()}
    config = transformers.BartConfig(vocab_size=len(tokenizer), d_model=64, init_std=0.1, dropout=0.0, **halves)
    torch.manual_seed(0)
    transformers.AutoModelForSeq2SeqLM.from_config(config).save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return folder


def write_pairs(path, pairs=PAIRS, columns=("original", "debiased")):
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([columns, *pairs])
    return path
