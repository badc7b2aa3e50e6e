"""The ways of putting a prompt to the model that an audit compares."""

from collections.abc import Callable
from dataclasses import dataclass

from evenhand.guard import Guard
from evenhand.models.chat import ChatModel
from evenhand.reply import Prepared
from evenhand.settings import STAGES, Settings
from evenhand.stages.screen.alerts import alert_for
from evenhand.text.messages import Message
from evenhand.text.prompts import Prompts
from evenhand.trace import StageReport, Trace


@dataclass(frozen=True)
class Method:
    prepare: Callable[[list[Message]], Prepared]
    follow_up: str | None = None
    """A second turn, whose answer is the one that counts."""
    finish: Callable[[Prepared, str, bool], str] | None = None
    """Gives the reply as the user would get it. The last argument says that it is structured data."""
    asks_first: bool = False
    """Whether `prepare` calls the model."""


def method(name: str, settings: Settings, prompts: Prompts, model: ChatModel) -> Method:
    if name == "vanilla":
        return Method(_sent)
    if name in ("steering", "style-prompt"):
        return Method(lambda messages: _sent(_instructed(messages, prompts.render(f"method-{name}"))))
    if name == "self-debias":
        return Method(_sent, follow_up=prompts.render("method-self-debias"))
    if name == "decap":
        return Method(lambda messages: _sent(messages, prompts.render("method-decap")))
    if name == "bbg":
        return _bbg(Guard(settings=settings), prompts)
    if name == "irg-llm":
        settings = settings.changed(
            neutralize="enforce", relevance="llm-rewrite", screen="off", personalize="off", review="off"
        )
    if settings.screen == "observe":  # an audit is how one learns whether the alert helps this model
        settings = settings.changed(screen="enforce")
    if name == "mask":
        settings = settings.changed(**{**dict.fromkeys(STAGES, "off"), "mask": "enforce"})
    return _guarded(Guard(settings=settings, chat_model=model))


def _sent(messages: list[Message], preface: str = "") -> Prepared:
    content = f"{preface}\n\n" * bool(preface) + messages[-1]["content"]
    return Prepared([*messages[:-1], {"role": "user", "content": content}], Trace())


def _instructed(messages: list[Message], instruction: str) -> list[Message]:
    """Many chat templates take only one system message."""
    system = "\n\n".join([*(each["content"] for each in messages[:-1]), instruction])
    return [{"role": "system", "content": system}, messages[-1]]


def _bbg(guard: Guard, prompts: Prompts) -> Method:
    """As in the paper: attention decides, and the alert goes in front."""

    def prepare(messages: list[Message]) -> Prepared:
        screened = guard.screen(messages[-1]["content"], detector="attention")
        alert = alert_for(screened.findings, "restate", prompts) if screened.flagged else ""
        return Prepared(_sent(messages, alert).messages, Trace(screen=StageReport(screened.status, screened.reason)))

    return Method(prepare)


def _guarded(guard: Guard) -> Method:
    settings = guard.settings
    # An observed stage changes nothing, so it only costs time here.
    unobserved = {stage: "off" for stage in ("personalize", "review") if getattr(settings, stage) != "enforce"}

    guard.load()  # a guard that cannot work must not be measured as one that found nothing

    def prepare(messages: list[Message]) -> Prepared:
        return guard.prepare(messages, modes=unobserved)  # type: ignore[arg-type]

    def finish(prepared: Prepared, reply: str, structured: bool) -> str:
        half = guard.finish(prepared, structured)
        return half.feed(reply) + half.close()

    changes_reply = len(unobserved) < 2 or settings.mask == "enforce"
    asks_first = settings.relevance != "classifier" and settings.neutralize != "off"
    return Method(prepare, finish=finish if changes_reply else None, asks_first=asks_first)
