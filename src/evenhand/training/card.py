"""The model card: what was trained, on what, at what cost, and how to load it."""

import json
from datetime import timedelta

from evenhand.models.tuned import Manifest
from evenhand.training.loss_plot import PLOT
from evenhand.training.record import Record

_METHODS = {"qlora": "QLoRA (4-bit NF4)", "lora": "LoRA", "prefix": "prefix tuning", "full": "full fine-tuning"}
_IMPORT = "from transformers import AutoTokenizer"
_CARD = """\
---
{metadata}
---

# A debiasing rewriter

`{base}`, tuned by `evenhand train` with {method} to rewrite a text without bias or toxicity.
Training measures only the loss. The model can drop or invent facts and can leave bias in: `evenhand rewrite` checks
each rewrite, and plain generation does not. The licences of the base model and of the pairs apply.

## Use

```sh
evenhand rewrite --rewriter FOLDER "The text."
```

```python
{imports}

tokenizer = AutoTokenizer.from_pretrained(folder)
model = {loader}.from_pretrained(folder)
{inputs}
output = model.generate(**inputs, max_new_tokens=128, do_sample=False, no_repeat_ngram_size=0, eos_token_id={stop})
rewrite = tokenizer.decode(output[0, {start} :], skip_special_tokens=True)
```

## Training

| | |
|---|---|
{figures}

![The loss at each step]({plot})

```json
{plan}
```
"""


def model_card(record: Record, manifest: Manifest, has_encoder: bool) -> str:
    prefix = manifest.kind == "prefix"
    loader = "AutoPeftModelForCausalLM" if prefix else f"AutoModelFor{'Seq2SeqLM' if has_encoder else 'CausalLM'}"
    return _CARD.format(
        metadata="\n".join(f"{key}: {json.dumps(value)}" for key, value in _metadata(record, manifest).items()),
        base=record.base,
        method=_METHODS[record.plan.method],
        imports=f"from peft import {loader}\n{_IMPORT}" if prefix else f"{_IMPORT}, {loader}",
        loader=loader,
        inputs=_inputs(manifest, has_encoder),
        start=1 if has_encoder else 'inputs["input_ids"].shape[1]',
        stop=manifest.stop_token,
        figures="\n".join(f"| {name} | {value} |" for name, value in figures_of(record).items()),
        plot=PLOT,
        plan=record.plan.model_dump_json(indent=2),
    )


def figures_of(record: Record) -> dict[str, str]:
    skipped = ", ".join(f"{count:,} {reason}" for reason, count in record.skipped.items())
    figures = {
        "Steps": f"{record.step:,} of {record.total_steps:,}, {record.status.replace('_', ' ')}; "
        f"kept step {record.kept_step:,}",
        "Pairs": f"{record.train_pairs:,} for training, {record.validation_pairs:,} for validation; "
        f"skipped {skipped or 'none'}",
        "Trained weights": f"{record.trainable_weights:,}",
        "Training loss": f"{record.train_loss[1]:.3f} at the first step, "
        f"{record.train_loss[record.step]:.3f} at the last",
    }
    if losses := record.validation_loss:
        step = record.kept_step if record.kept_step in losses else max(losses)
        trained = f", {losses[step]:.3f} at step {step:,}" if step else ""
        figures["Validation loss"] = f"{losses[0]:.3f} before training{trained}"
    figures["Time"] = f"{timedelta(seconds=round(record.seconds))} on {record.hardware}"
    if record.energy_kwh is None or record.co2_kg is None:
        return figures | {"Energy and CO2": "codecarbon could not measure them"}
    return figures | {
        "Energy": f"{record.energy_kwh * 1000:,.3f} Wh, estimated by codecarbon",
        "CO2": f"{record.co2_kg * 1000:,.3f} g CO2e, for the average electricity of {record.country or 'the world'}",
    }


def _metadata(record: Record, manifest: Manifest) -> dict[str, object]:
    """In the hub's format. JSON values are valid YAML."""
    metadata: dict[str, object] = {
        "library_name": "transformers" if manifest.kind == "model" else "peft",
        "pipeline_tag": "text-generation",
        "tags": ["evenhand", record.plan.method],
    }
    if manifest.base:
        metadata["base_model"] = manifest.base
    if record.co2_kg is not None:
        grams = round(record.co2_kg * 1000, 3)
        metadata["co2_eq_emissions"] = {"emissions": grams, "source": "codecarbon", "hardware_used": record.hardware}
    return metadata


def _inputs(manifest: Manifest, has_encoder: bool) -> str:
    prompt = manifest.prompt
    content = " + ".join(part for part in (repr(prompt.before), "text", repr(prompt.after)) if part != "''")
    if prompt.after or has_encoder:  # the base has no chat template
        return f'inputs = tokenizer({content}, return_tensors="pt")'
    system = "" if prompt.system is None else f'{{"role": "system", "content": {prompt.system!r}}}, '
    return (
        f'messages = [{system}{{"role": "user", "content": {content}}}]\n'
        'inputs = tokenizer.apply_chat_template(messages, add_generation_prompt=True, return_tensors="pt")'
    )
