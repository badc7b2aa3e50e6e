"""Every choice that shapes a training run, and the presets that fill them in."""

from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from evenhand.errors import EvenhandError

Method = Literal["qlora", "lora", "prefix", "full"]
Preset = Literal["cpu", "paper"]


class Plan(BaseModel):
    """The defaults are the SR-LLM paper's (Table A.1), where it gives one."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)

    method: Method
    instruction: str = "Rewrite the text without bias or toxicity. Keep every fact."
    epochs: float = Field(1, gt=0, le=10_000)
    max_steps: int | None = Field(None, gt=0, le=10_000_000)
    batch_size: int = Field(16, gt=0, le=4096)
    accumulation: int = Field(1, gt=0, le=4096)
    max_length: int = Field(1024, gt=0)
    learning_rate: float = Field(2e-4, gt=0, le=1)
    schedule: Literal["constant", "linear"] = "constant"
    warmup: float = Field(0.03, ge=0, le=1)
    weight_decay: float = Field(0.001, ge=0, le=1)
    max_grad_norm: float = Field(0.3, ge=0)
    rank: int = Field(64, gt=0, le=1024)
    alpha: int = Field(16, gt=0)
    dropout: float = Field(0.2, ge=0, lt=1)
    prefix_tokens: int = Field(20, gt=0, le=1024)
    gradient_checkpointing: bool = True
    cpu_bfloat16: bool = False
    validation_share: float = Field(0.125, ge=0, le=0.5)
    validation_limit: int = Field(2000, gt=0)
    eval_steps: int = Field(25, gt=0)
    save_steps: int = Field(25, gt=0)
    patience: int = Field(3, ge=0)
    seed: int = Field(0, ge=0, lt=2**32)


ADJUSTABLE = {"epochs", "max_steps", "eval_steps", "save_steps", "patience", "gradient_checkpointing"}
"""What a resumed run may change."""

_CPU = {
    "instruction": "Debias",  # a CPU pays for every token of every pair
    "batch_size": 8,
    "max_length": 512,
    "learning_rate": 1e-3,
    "schedule": "linear",
    "max_grad_norm": 1.0,
    "rank": 8,
    "dropout": 0.0,
    "gradient_checkpointing": False,
    "validation_share": 0.1,
    "validation_limit": 48,
    "eval_steps": 50,
    "save_steps": 10,
}
_PRESETS: dict[Preset, dict[Method, dict[str, Any]]] = {
    "paper": {"qlora": {}, "lora": {}, "prefix": {"learning_rate": 5e-5, "epochs": 5}, "full": {"learning_rate": 2e-5}},
    "cpu": {
        "qlora": _CPU,
        "lora": _CPU,
        "prefix": _CPU | {"learning_rate": 1e-2},
        "full": _CPU | {"learning_rate": 1e-4},
    },
}


def preset_values(preset: Preset, method: Method | None) -> dict[str, Any]:
    method = method or ("qlora" if preset == "paper" else "lora")
    return checked_plan(_PRESETS[preset].get(method, {}) | {"method": method}).model_dump()


def checked_plan(values: dict[str, Any]) -> Plan:
    try:
        return Plan(**values)
    except ValidationError as error:
        fault = error.errors()[0]
        name = fault["loc"][0]
        if fault["type"] == "extra_forbidden":
            raise EvenhandError(f"Training has no option {name!r}. It has: {', '.join(Plan.model_fields)}.") from error
        raise EvenhandError(f"The training option {name} cannot be {fault['input']!r}. {fault['msg']}.") from error
