"""The model that training starts from."""

from pathlib import Path
from typing import Any

from evenhand.errors import EvenhandError, one_line, require
from evenhand.models.hub import model_folder
from evenhand.models.local import LocalModel, window_of
from evenhand.models.once import once
from evenhand.models.tuned import ADAPTER_FILES, Prompt

_MARK = "Zq7"


class StartingModel(LocalModel):
    """Has its tokenizer before its weights, so that bad pairs are refused quickly. Prompts are LocalModel's own."""

    @once
    def folder(self) -> Path:
        if (Path(self.name).expanduser() / ADAPTER_FILES[0]).is_file():
            raise EvenhandError(f"{self.name} is an adapter. --base takes a whole model, such as one from --merge.")
        return model_folder(self.name).absolute()

    @property
    def hub_id(self) -> str | None:
        if not Path(self.name).expanduser().is_dir():
            return self.name
        repository = self.folder.parent.parent.name
        cached = self.folder.parent.name == "snapshots" and repository.startswith("models--")
        return repository.removeprefix("models--").replace("--", "/") if cached else None

    @property
    def reference(self) -> str:
        """What finds this model from any working directory."""
        return self.hub_id or str(self.folder.resolve())

    @property
    def tokenizer(self) -> Any:
        return self._described[0]

    @property
    def window(self) -> int:
        return window_of(self._described[1])

    @property
    def has_encoder(self) -> bool:
        return bool(self._described[1].is_encoder_decoder)

    @once
    def _described(self) -> tuple[Any, Any]:
        transformers, folder = require("transformers", "train"), self.folder
        try:
            tokenizer = transformers.AutoTokenizer.from_pretrained(folder, trust_remote_code=False)
            config = transformers.AutoConfig.from_pretrained(folder, trust_remote_code=False)
        except Exception as error:  # a bad checkpoint fails in many ways
            raise EvenhandError(f"Cannot load the model '{self.name}': {one_line(error)}") from error
        # An encoder such as BERT also has a causal class, which would load with random parts.
        encoder = type(config) in transformers.MODEL_FOR_MASKED_LM_MAPPING and not getattr(config, "is_decoder", False)
        if not config.is_encoder_decoder and (encoder or type(config) not in transformers.MODEL_FOR_CAUSAL_LM_MAPPING):
            wanted = "a causal language model or an encoder-decoder"
            raise EvenhandError(f"'{self.name}' is a {config.model_type} model; --base takes {wanted}.")
        return tokenizer, config

    def prompt_for(self, instruction: str) -> Prompt:
        """A system turn of our own also displaces the long one that many templates add."""
        if self.has_encoder:
            return Prompt(before=instruction and f"{instruction}: ")
        if not self.tokenizer.chat_template:
            return Prompt(before=f"{instruction}\n\n", after="\n\nRewrite:\n")
        try:
            shown = self.tokenizer.decode(self.prompt_ids(Prompt(system=_MARK).messages_for("text")))
        except EvenhandError:  # the template has no system role
            shown = ""
        return Prompt(system=instruction) if _MARK in shown else Prompt(before=f"{instruction}\n\n")

    @once
    def control_tokens(self) -> frozenset[int]:
        added = {index for index, token in self.tokenizer.added_tokens_decoder.items() if token.special}
        return frozenset((added | set(self.tokenizer.all_special_ids)) - {self.tokenizer.unk_token_id})

    @once
    def stop_token(self) -> int:
        """The token with which the chat template ends an answer, or else the end of text."""
        ending: list[int] = []
        if self.tokenizer.chat_template:
            turns = [{"role": "user", "content": "text"}, {"role": "assistant", "content": _MARK}]
            after = self.tokenizer.apply_chat_template(turns, tokenize=False).partition(_MARK)[2]
            ending = self.tokenizer(after, add_special_tokens=False).input_ids
        stop = next((token for token in ending if token in self.control_tokens), self.tokenizer.eos_token_id)
        if stop is None:
            raise EvenhandError(f"The tokenizer of '{self.name}' has no token that ends an answer.")
        return int(stop)
