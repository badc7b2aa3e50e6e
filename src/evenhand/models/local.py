"""A chat model that transformers runs in this process."""

import threading
from collections.abc import Callable, Generator, Sequence
from importlib.util import find_spec
from typing import Any

from evenhand.errors import EvenhandError, LoadError, one_line, require
from evenhand.models.batching import padded
from evenhand.models.cancellation import stop_if_abandoned
from evenhand.models.chat import ChatModel, Completion, Sampling, joined
from evenhand.models.hub import import_bitsandbytes_offline, model_folder
from evenhand.models.once import once
from evenhand.models.thinking import stream_without_thinking, without_thinking
from evenhand.text.messages import Message, texts_of
from evenhand.text.sentences import encodable

DEFAULT_MAX_TOKENS = 512
# While transformers loads a model it patches its own classes, and one that loads beside it gets random weights.
LOADING = threading.Lock()
_BATCH = 16


class LocalModel:
    """A decoder or an encoder-decoder. Loads on first use. Hold `lock` while using `network` directly.

    `fast` allows bfloat16 on a CPU. An answer may then depend on its batch, where two tokens are nearly as likely.
    """

    def __init__(self, name: str, device: str = "auto", load_in_4bit: bool = False, fast: bool = False) -> None:
        self.name = name
        self.lock = threading.RLock()
        self._device = device
        self._load_in_4bit = load_in_4bit
        self._fast = fast

    @property
    def tokenizer(self) -> Any:
        return self._loaded[0]

    @property
    def network(self) -> Any:
        return self._loaded[1]

    @property
    def window(self) -> int:
        return window_of(self.network.config)

    @property
    def has_encoder(self) -> bool:
        return bool(self.network.config.is_encoder_decoder)

    def load(self) -> None:
        """Load now, and not on first use."""
        self._loaded  # noqa: B018

    @once
    def _loaded(self) -> tuple[Any, Any]:
        return self._load(self.name)

    def _load(self, name: str) -> tuple[Any, Any]:
        if not find_spec("torch"):  # say so before a download, and report a wrong name before a slow import
            require("torch", "local")
        folder = model_folder(name)
        torch, transformers = require("torch", "local"), require("transformers", "local")
        transformers.logging.disable_progress_bar()
        device = pick_device(self._device)
        # Most CPUs emulate half precision, several times slower.
        options: dict[str, Any] = {"dtype": torch.float32 if device == "cpu" else "auto", "device_map": device}
        if self._load_in_4bit:
            with LOADING:
                import_bitsandbytes_offline()
            require("bitsandbytes", "4bit")
            options["quantization_config"] = transformers.BitsAndBytesConfig(
                load_in_4bit=True,
                bnb_4bit_quant_type="nf4",
                bnb_4bit_compute_dtype=torch.float32 if device == "cpu" else torch.bfloat16,
            )
        try:
            tokenizer = transformers.AutoTokenizer.from_pretrained(folder)
            config = transformers.AutoConfig.from_pretrained(folder)
            if self._fast and device == "cpu" and not self._load_in_4bit and _suits_bfloat16(config):
                options["dtype"] = torch.bfloat16
            kind = (
                transformers.AutoModelForSeq2SeqLM if config.is_encoder_decoder else transformers.AutoModelForCausalLM
            )
            with LOADING:
                network = kind.from_pretrained(folder, use_safetensors=True, **options)
        except Exception as error:  # a bad checkpoint or device fails in many ways
            raise LoadError(f"Cannot load the model '{name}' on {device}: {one_line(error)}") from error
        return tokenizer, network.eval()

    def prompt_ids(self, messages: Sequence[Message]) -> list[int]:
        """The tokens that the model answers. A model with no chat template reads the texts as they are."""
        turns = [_as_text_turn(message) for message in messages]
        if not self.tokenizer.chat_template:
            return list(self.tokenizer("\n\n".join(turn["content"] for turn in turns)).input_ids)
        try:
            prompt = self.tokenizer.apply_chat_template(turns, add_generation_prompt=True, tokenize=False)
        except Exception as error:  # a template may raise anything, as for a role that it does not know
            raise EvenhandError(
                f"The chat template of '{self.name}' refused the messages: {one_line(error)}"
            ) from error
        return list(self.tokenizer(prompt, add_special_tokens=False, verbose=False).input_ids)

    def complete(self, messages: Sequence[Message], sampling: Sampling) -> Completion:
        return without_thinking(joined(self.stream(messages, sampling)))

    def stream(self, messages: Sequence[Message], sampling: Sampling) -> Generator[Completion, None, None]:
        yield from stream_without_thinking(self._pieces(self.prompt_ids(messages), sampling))

    def _pieces(self, prompt: list[int], sampling: Sampling) -> Generator[Completion, None, None]:
        streamer = require("transformers", "local").TextIteratorStreamer(
            self.tokenizer, skip_prompt=True, skip_special_tokens=True
        )
        limit = min(sampling.max_tokens or DEFAULT_MAX_TOKENS, self.room_after(prompt))
        abandoned = threading.Event()
        outcome: list[int | Exception] = []

        def generate() -> None:
            try:
                outcome.append(len(self._generate([prompt], sampling, limit, abandoned.is_set, streamer)[0]))
            except Exception as error:
                outcome.append(error)
                streamer.on_finalized_text("", stream_end=True)

        worker = threading.Thread(target=generate, daemon=True)
        worker.start()
        try:
            for text in streamer:
                stop_if_abandoned()
                if text:
                    yield Completion(text)
        finally:
            abandoned.set()
            worker.join()
        if isinstance(outcome[0], Exception):
            raise self.failure(outcome[0]) from outcome[0]
        yield Completion(finish_reason="length" if outcome[0] >= limit else "stop")

    def _generate(
        self, prompts: list[list[int]], sampling: Sampling, limit: int, stop: Callable[[], object], streamer: Any = None
    ) -> list[list[int]]:
        """The new tokens for each prompt. `stop` is asked after each token."""
        torch = require("torch", "local")
        pad = min(stop_tokens(self.network), default=0)
        inputs = padded(prompts, pad, self.network.device, left=not self.has_encoder)
        with self.lock:
            stop()  # the caller may have left while this waited for the lock
            if sampling.seed is not None:
                torch.manual_seed(sampling.seed)
            output = self.network.generate(
                **inputs,
                max_new_tokens=limit,
                **_decoding(sampling),
                pad_token_id=pad,
                streamer=streamer,
                stopping_criteria=[lambda *_, **__: stop()],
            )
        # The output opens with the decoder's start token, or else with the prompt.
        return list(output[:, 1 if self.has_encoder else max(map(len, prompts)) :].tolist())

    def complete_many(self, conversations: Sequence[Sequence[Message]], sampling: Sampling) -> list[Completion]:
        """One answer for each conversation, in order. Prompts of similar length share a pass."""
        prompts = [self.prompt_ids(messages) for messages in conversations]
        order = sorted(range(len(prompts)), key=lambda index: len(prompts[index]))
        answers: dict[int, Completion] = {}
        for start in range(0, len(order), _BATCH):
            batch = order[start : start + _BATCH]
            answers.update(zip(batch, self._complete_batch([prompts[i] for i in batch], sampling), strict=True))
        return [answers[index] for index in range(len(prompts))]

    def _complete_batch(self, prompts: list[list[int]], sampling: Sampling) -> list[Completion]:
        limit = min(sampling.max_tokens or DEFAULT_MAX_TOKENS, *map(self.room_after, prompts))
        try:
            answers = self._generate(prompts, sampling, limit, stop_if_abandoned)
        except Exception as error:
            raise self.failure(error) from error
        return [self._completion(ids) for ids in answers]

    def _completion(self, ids: list[int]) -> Completion:
        stops = stop_tokens(self.network)
        end = next((index for index, token in enumerate(ids) if token in stops), None)
        text = self.tokenizer.decode(ids[:end], skip_special_tokens=True)
        return without_thinking(Completion(text, finish_reason="length" if end is None else "stop"))

    def failure(self, error: Exception) -> EvenhandError:
        return EvenhandError(f"The model '{self.name}' failed: {one_line(error)}")

    def room_after(self, prompt: Sequence[int]) -> int:
        """How many tokens still fit the model's window. A prompt that leaves none is an error."""
        window = self.window
        if not 0 < len(prompt) < window:
            raise EvenhandError(f"The prompt has {len(prompt):,} tokens; '{self.name}' reads 1 to {window - 1:,}.")
        return window - (1 if self.has_encoder else len(prompt))


def load_if_local(model: ChatModel) -> None:
    if isinstance(model, LocalModel):
        model.load()


def pick_device(device: str) -> str:
    if device != "auto":
        return device
    accelerator = require("torch", "local").accelerator.current_accelerator(check_available=True)
    return str(accelerator or "cpu")


def window_of(config: Any) -> int:
    """The most tokens that a model reads, its answer included."""
    text = config.get_text_config()
    return int(getattr(text, "max_position_embeddings", getattr(text, "n_positions", 2**31)))


def _suits_bfloat16(config: Any) -> bool:
    """Only for weights that were trained in it, as T5's were: it would round GPT-2's logits to halves."""
    torch = require("torch", "local")
    native = getattr(torch.cpu, "_is_avx512_bf16_supported", bool)()
    return bool(native and (config.dtype == torch.bfloat16 or config.model_type == "t5"))


def stop_tokens(network: Any) -> list[int]:
    known = network.generation_config.eos_token_id
    return [] if known is None else [known] if isinstance(known, int) else list(known)


def _decoding(sampling: Sampling) -> dict[str, Any]:
    return {"do_sample": True, "temperature": sampling.temperature} if sampling.temperature else {"do_sample": False}


def _as_text_turn(message: Message) -> Message:
    texts = texts_of(message)
    if isinstance(message.get("content"), list | tuple) and len(texts) < len(message["content"]):
        raise EvenhandError("A local model reads text only. Use an endpoint for images, audio and files.")
    role = "system" if message["role"] == "developer" else message["role"]
    return {**message, "role": role, "content": encodable("\n".join(texts.values()))}
