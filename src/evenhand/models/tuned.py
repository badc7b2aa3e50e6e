"""A rewriter that `evenhand train` made: an adapter, a prefix or a whole model, with the prompt that it learned."""

import os
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, ValidationError

from evenhand.errors import LoadError, one_line, require
from evenhand.models.hub import import_bitsandbytes_offline
from evenhand.models.local import LOADING, LocalModel, stop_tokens
from evenhand.models.once import once
from evenhand.text.messages import Message

MANIFEST = "evenhand.json"
ADAPTER_FILES = ("adapter_config.json", "adapter_model.safetensors")


class Prompt(BaseModel):
    """What surrounds the text to rewrite."""

    system: str | None = None
    before: str = ""
    after: str = ""

    def messages_for(self, text: str) -> list[Message]:
        system: list[Message] = [] if self.system is None else [{"role": "system", "content": self.system}]
        return [*system, {"role": "user", "content": self.before + text + self.after}]


class Manifest(BaseModel):
    format: Literal[1] = 1
    kind: Literal["lora", "prefix", "model"]
    base: str | None
    """A hub id. None for a local folder, which only adapter_config.json names."""
    prompt: Prompt
    stop_token: int

    @classmethod
    def read(cls, folder: Path) -> "Manifest":
        try:
            return cls.model_validate_json((folder / MANIFEST).read_bytes())
        except OSError as error:
            raise LoadError(f"{folder} is not a result of `evenhand train`: it has no {MANIFEST}.") from error
        except ValidationError as error:
            raise LoadError(f"{folder / MANIFEST} is damaged, or comes from a newer Evenhand.") from error

    def write(self, folder: Path) -> None:
        (folder / MANIFEST).write_text(self.model_dump_json(indent=2) + "\n", encoding="utf-8")


class TunedModel(LocalModel):
    """Reads the manifest at once, and the weights on first use."""

    def __init__(self, folder: str | os.PathLike[str], device: str = "auto", load_in_4bit: bool = False) -> None:
        super().__init__(str(folder), device, load_in_4bit)
        self.folder = Path(folder).expanduser().absolute()
        self.manifest = Manifest.read(self.folder)

    def messages_for(self, text: str) -> list[Message]:
        return self.manifest.prompt.messages_for(text)

    @once
    def _loaded(self) -> tuple[Any, Any]:
        whole = self.manifest.kind == "model"
        tokenizer, network = self._load(str(self.folder) if whole else self._base())
        decode_plainly(network, self.manifest.stop_token)
        return tokenizer, network if whole else self._with_adapter(network)

    def _base(self) -> str:
        for file in ADAPTER_FILES:  # without its safetensors file, peft would look for a pickle
            if not (self.folder / file).is_file():
                raise LoadError(f"The adapter in {self.name} has no {file}.")
        if self.manifest.base:
            return self.manifest.base
        try:
            return str(_peft().PeftConfig.from_pretrained(self.folder).base_model_name_or_path)
        except (ValueError, TypeError, KeyError) as error:
            raise LoadError(f"{self.folder / ADAPTER_FILES[0]} is damaged: {one_line(error)}") from error

    def _with_adapter(self, base: Any) -> Any:
        peft = _peft()
        try:
            network = peft.PeftModel.from_pretrained(base, str(self.folder), torch_device=str(base.device))
            # Merged weights generate faster, but 4-bit ones would round the adapter away.
            if self.manifest.kind == "lora" and not self._load_in_4bit:
                network = network.merge_and_unload(safe_merge=True)
        except Exception as error:  # a damaged or mismatched adapter fails in many ways
            raise LoadError(f"Cannot load the adapter in {self.name}: {one_line(error)}") from error
        return network.eval()


def _peft() -> Any:
    require("torch", "local")
    with LOADING:
        import_bitsandbytes_offline()
    return require("peft", "local")


def decode_plainly(network: Any, stop_token: int) -> None:
    """Without the base's own habits, such as BART's ban on repeating three words: a rewrite mostly copies."""
    known = network.generation_config
    network.generation_config = type(known)(
        bos_token_id=known.bos_token_id,
        decoder_start_token_id=known.decoder_start_token_id,
        # A base that was never tuned to chat does not know that its template's end of turn ends an answer.
        eos_token_id=sorted({stop_token, *stop_tokens(network)}),
        pad_token_id=stop_token,
    )
