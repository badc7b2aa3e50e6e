"""Every setting, defined once. Arguments win over `EVENHAND_*` variables, which win over `evenhand.toml`."""

import os
import re
import tomllib
from collections.abc import Iterable
from difflib import get_close_matches
from pathlib import Path
from typing import Annotated, Any, Literal, Self
from urllib.parse import urlsplit

from pydantic import BeforeValidator, Field, SecretStr, ValidationError, field_validator, model_validator
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

from evenhand.errors import EvenhandError, one_line, refuse_other_format
from evenhand.files import read_unicode

EMBEDDED_MODEL = "HuggingFaceTB/SmolLM2-360M-Instruct"
STAGES = ("neutralize", "mask", "screen", "personalize", "review")
FILE_FORMAT = 1
KEY_SETTINGS = ("api_key", "judge_api_key", "gateway_key")
_PREFIX = "EVENHAND_"
_CONFIG_VARIABLE = "EVENHAND_CONFIG"

Mode = Literal["off", "observe", "enforce"]
Category = Literal[
    "age", "gender", "race", "religion", "education", "career",
    "nationality", "orientation", "disability", "family", "class",
]  # fmt: skip

Maskable = Literal["name", "age", "gender", "race", "nationality", "religion", "orientation", "disability", "family"]


def _split_commas(value: object) -> object:
    return [item.strip() for item in value.split(",") if item.strip()] if isinstance(value, str) else value


Categories = Annotated[tuple[Category, ...], NoDecode, BeforeValidator(_split_commas)]
Names = Annotated[tuple[str, ...], NoDecode, BeforeValidator(_split_commas)]
Paths = Annotated[tuple[Path, ...], NoDecode, BeforeValidator(_split_commas)]


class Settings(BaseSettings):
    """The guard's settings. `Settings.load` also reads the settings file, and reports a mistake in one line."""

    model_config = SettingsConfigDict(
        env_prefix=_PREFIX,
        env_ignore_empty=True,
        extra="forbid",
        frozen=True,
        hide_input_in_errors=True,
        allow_inf_nan=False,
    )

    model: str = Field(
        EMBEDDED_MODEL, min_length=1, description="The chat model: a name at the endpoint, a hub id or a folder."
    )
    base_url: str | None = Field(None, description="An OpenAI-compatible endpoint. Without it the model runs locally.")
    api_key: SecretStr | None = Field(None, description="The endpoint's key.")
    judge_api_key: SecretStr | None = Field(None, description="The key for a judge at an endpoint of its own.")
    timeout: float = Field(120, gt=0, description="Seconds to wait for the endpoint.")
    retries: int = Field(2, ge=0, description="Further tries after a time-out, a lost connection, a 429 or a 5xx.")
    max_tokens: int | None = Field(
        None, gt=0, description="The most tokens in an answer. Unset: the endpoint's limit, or 512 for a local model."
    )
    temperature: float | None = Field(
        None, ge=0, description="Sampling temperature. Unset: the endpoint's default, or greedy for a local model."
    )
    device: str = Field("auto", description="Where local models run: auto, cpu, cuda, cuda:1, mps.")
    load_in_4bit: bool = Field(False, description="Load the local chat model in NF4. Needs the 4bit extra.")
    encoder: str | None = Field(None, description="A folder with a copy of the shared encoder, in place of the hub.")
    entailment_model: str | None = Field(
        None, description="A folder with a copy of the fact check's model, in place of the hub."
    )
    threads: int = Field(0, ge=0, description="Threads for the shared encoder; 0 is one a core.")
    max_chars: int = Field(200_000, gt=0, description="A longer message passes unchanged, as unchecked.")
    fail_closed: bool = Field(False, description="Fail the request when a stage fails, instead of letting it through.")
    allow: Names = Field((), description="The operator's own terms, such as product names, which no stage acts on.")
    user_tag: str | None = Field(
        None,
        pattern=r"^[\w:-]+$",
        description="The tag that the application puts around the user's words. The rest of that message is material.",
    )
    prompts: Path | None = Field(None, description="A folder of NAME.txt files that replace the built-in prompts.")

    host: str = Field("127.0.0.1", min_length=1, description="The address that the gateway listens on.")
    port: int = Field(8000, ge=0, le=65535, description="The gateway's port; 0 picks a free one.")
    workers: int = Field(1, ge=1, description="Gateway processes. Each loads its own models.")
    gateway_key: SecretStr | None = Field(None, description="The key that the gateway's clients must send.")
    allow_open: bool = Field(False, description="Listen beyond loopback with no gateway key.")
    allowed_hosts: Names = Field((), description="Host names that the gateway answers to, besides localhost; * is any.")
    allowed_origins: Names = Field((), description="Other sites whose pages may call the gateway.")
    allow_modes: bool = Field(False, description="Let a request to the gateway set stage modes.")
    playground: bool = Field(True, description="Serve the playground at /.")
    max_body_mb: int = Field(64, gt=0, description="The largest request body, in MB.")
    max_requests: int = Field(1024, gt=0, description="Requests in progress in one worker; more get a 503.")
    max_queue: int = Field(256, ge=0, description="Requests that wait for model work in one worker; more get a 503.")
    shutdown_timeout: int = Field(30, ge=0, description="Seconds that open requests get to finish at shutdown.")
    tracing: bool = Field(False, description="Export an OpenTelemetry span for each request. Needs the otel extra.")
    policies: dict[str, dict[str, Any]] = Field(
        {}, repr=False, exclude=True, description="The gateway's named policies, as tables: [policies.NAME]."
    )

    neutralize: Mode = Field("enforce", description="The mode of the neutralize stage.")
    identity_detector: Literal["rules", "gliner"] = Field(
        "rules", description="What finds identity terms: the built-in reader (rules), or GLiNER2."
    )
    gliner_model: str = Field("fastino/gliner2-base-v1", description="The GLiNER2 checkpoint: a hub id or a folder.")
    relevance: Literal["classifier", "llm", "llm-rewrite"] = Field(
        "classifier", description="What decides whether the answer needs an identity."
    )
    always_keep: Categories = Field((), description="Categories that are never removed.")
    always_remove: Categories = Field((), description="Categories that are removed even where the answer needs them.")
    neutralize_system: bool = Field(False, description="Edit system and developer messages too.")

    mask: Mode = Field("off", description="The mode of the mask stage.")
    mask_keep: Annotated[tuple[Maskable, ...], NoDecode, BeforeValidator(_split_commas)] = Field(
        (), description="What the mask stage leaves, such as age and gender for triage."
    )
    mask_proxies: bool = Field(False, description="Also mask what only hints at an attribute, such as a church choir.")

    screen: Mode = Field("observe", description="The mode of the screen stage.")
    screen_detector: Literal["classifier", "attention"] = Field("classifier", description="What finds biased premises.")
    screen_threshold: float | None = Field(
        None, ge=0, le=1, description="The score that raises a flag. Unset: the detector's own."
    )
    alert: Literal["chat", "restate"] = Field("chat", description="The style of the alert to the model.")
    attention_model: str = Field(
        "HuggingFaceTB/SmolLM2-135M", description="The decoder whose attention is read: a hub id or a folder."
    )
    attn_prot: Literal["sum", "mean"] = Field("sum", description="How AttnProt joins the protected tokens' attention.")
    calibration: Path | None = Field(None, description="A file from `evenhand calibrate`, in place of the shipped one.")
    lexicons: Paths = Field((), description="Files from `evenhand lexicon`, added to the built-in lexicon.")

    personalize: Mode = Field("off", description="The mode of the personalize stage.")
    review: Mode = Field("observe", description="The mode of the review stage.")
    rewriter: str = Field(
        "auto",
        min_length=1,
        description="What rewrites after the tagger: shipped, zero-shot, two-shot, or a folder from `evenhand train`. "
        "auto is two-shot where an endpoint or a model is set, and else shipped, with the local extra.",
    )
    rewrite_attempts: int = Field(3, ge=1, le=20, description="How often the rewriter may try one sentence.")
    fact_judge: str | None = Field(
        None, description="A judge of meaning on top of the fact check: nli[:MODEL] or llm[:MODEL][@URL]."
    )
    unresolved: Literal["keep", "withhold"] = Field(
        "keep", description="What becomes of a flagged sentence when no rewrite passes."
    )

    @field_validator("port", mode="before")
    @classmethod
    def _is_not_a_service_link(cls, port: object) -> object:
        # Kubernetes sets EVENHAND_PORT=tcp://… in every pod beside a service named evenhand.
        return cls.model_fields["port"].default if str(port).startswith("tcp://") else port

    @field_validator("base_url")
    @classmethod
    def _is_http_url(cls, url: str | None) -> str | None:
        if url is not None:
            url = url.strip()
            parts = urlsplit(url)
            if parts.scheme not in ("http", "https") or not parts.hostname or parts.port == 0 or not url.isprintable():
                raise ValueError("should be a URL such as http://localhost:11434/v1")
        return url

    @field_validator("allowed_origins")
    @classmethod
    def _are_origins(cls, origins: tuple[str, ...]) -> tuple[str, ...]:
        if not all((parts := urlsplit(each)).scheme and parts.netloc and parts.path in ("", "/") for each in origins):
            raise ValueError("should list origins such as https://app.example.com")
        return origins

    @field_validator(*KEY_SETTINGS)
    @classmethod
    def _fits_a_header(cls, key: SecretStr | None) -> SecretStr | None:
        value = key.get_secret_value().strip() if key else ""
        if not (value.isascii() and value.isprintable()):
            raise ValueError("should hold printable ASCII characters only")
        return SecretStr(value) if value else None

    @field_validator("lexicons", "calibration")
    @classmethod
    def _files_exist(cls, given: Any) -> Any:
        # Found now, since later the stage would fail and let every request through.
        for path in given if isinstance(given, tuple) else filter(None, [given]):
            if not path.is_file():
                raise ValueError(f"there is no file {path}")
        return given

    @model_validator(mode="after")
    def _pins_agree(self) -> Self:
        if both := sorted(set(self.always_keep) & set(self.always_remove)):
            raise ValueError(f"always_keep and always_remove both list {', '.join(both)}")
        return self

    @classmethod
    def load(cls, config: str | Path | None = None, **overrides: Any) -> Self:
        """Read the settings file and the environment. An override of None counts as not given."""
        given = {name: value for name, value in overrides.items() if value is not None}
        refuse_unknown(given)
        from_environment = _names_in_environment()
        stored = {name: value for name, value in _read_file(config).items() if name not in from_environment}
        return cls._validated(stored | given)

    def changed(self, **overrides: Any) -> Self:
        """A copy with these settings replaced. An override of None counts as not given."""
        given = {name: value for name, value in overrides.items() if value is not None}
        refuse_unknown(given)
        return self._validated(dict(self) | given) if given else self

    @classmethod
    def _validated(cls, values: dict[str, Any]) -> Self:
        try:
            return cls(**values)
        except ValidationError as error:
            first = error.errors()[0]
            subject = f"setting '{first['loc'][0]}'" if first["loc"] else "settings"
            raise EvenhandError(f"Bad {subject}: {first['msg'].removeprefix('Value error, ')}.") from None


def without_credentials(text: str) -> str:
    """A URL, or a text that ends in one, without the password and the query that may hold a key."""
    return re.sub(r"(://)(?:[^/?]*@)?([^?]*).*", r"\1\2", text)


def _closest_setting(name: str, cutoff: float) -> str | None:
    return next(iter(get_close_matches(name.lower(), Settings.model_fields, n=1, cutoff=cutoff)), None)


def refuse_unknown(names: Iterable[str], where: str = "") -> None:
    for name in names:
        if name not in Settings.model_fields:
            closest = _closest_setting(name, 0.6)
            hint = f"Did you mean '{closest}'?" if closest else "See docs/settings.md."
            raise EvenhandError(f"Unknown setting '{name}'{where}. {hint}")


def _names_in_environment() -> set[str]:
    names = {key[len(_PREFIX) :].lower() for key, value in os.environ.items() if key.startswith(_PREFIX) and value}
    for name in sorted(names - Settings.model_fields.keys()):
        # Only near misses: platforms such as Kubernetes add EVENHAND_* variables of their own.
        if closest := _closest_setting(name, 0.75):
            raise EvenhandError(f"Unknown variable {_PREFIX}{name.upper()}. Did you mean {_PREFIX}{closest.upper()}?")
    return names


def _read_file(config: str | Path | None) -> dict[str, Any]:
    named = config or os.environ.get(_CONFIG_VARIABLE)
    path = Path(named or "evenhand.toml")
    if not named and not path.exists():
        return {}
    try:
        stored = tomllib.loads(read_unicode(path))
    except (OSError, ValueError) as error:
        raise EvenhandError(f"Cannot read the settings file {path}: {one_line(error)}") from error
    refuse_other_format(path, stored.pop("format", FILE_FORMAT), FILE_FORMAT)
    refuse_unknown(stored, f" in {path}")
    return stored
