"""The guard: the order of the stages, and the only module that knows them all."""

import time
from collections.abc import Callable, Generator, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, TypeVar, cast, get_args

from evenhand.checks.facts import FactCheck
from evenhand.checks.judges import meaning_judge
from evenhand.document.reader import Reader
from evenhand.errors import EvenhandError, LoadError, stage_failure
from evenhand.models.chat import ChatModel, Completion, Sampling
from evenhand.models.factory import attention_model, chat_model
from evenhand.models.local import load_if_local
from evenhand.models.once import once
from evenhand.reply import Finish, Prepared, Reply, ReplyStream
from evenhand.settings import STAGES, Mode, Settings
from evenhand.stages.mask.mask import Masker
from evenhand.stages.mask.results import Masked
from evenhand.stages.neutralize.mentions import Mention, Neutralized, Status
from evenhand.stages.neutralize.neutralize import Neutralizer
from evenhand.stages.personalize import InParts, Personalizer, reader_of
from evenhand.stages.review.commission import commissions_speech
from evenhand.stages.review.editor import Editor
from evenhand.stages.review.factory import rewriter, tuned_folder
from evenhand.stages.review.results import Rewritten
from evenhand.stages.review.review import Review, observe
from evenhand.stages.review.rewriters import Rewriter
from evenhand.stages.screen.alerts import alert_for, with_alert
from evenhand.stages.screen.screen import Screened, Screener
from evenhand.steps import Step, Whole
from evenhand.text.edits import Span
from evenhand.text.lexicon import Lexicon
from evenhand.text.lexicon_files import load_lexicon
from evenhand.text.messages import Message, Prompt, as_messages, texts_of, unanswered
from evenhand.text.prompts import Prompts
from evenhand.text.standing import HANDED_OVER, turns_handed_over
from evenhand.trace import StageReport, Trace

_Content = TypeVar("_Content")
# What a stage would send on, and its report.
_Outcome = tuple[list[Message], StageReport]
# Messages, and the names that their labels stand for.
_Labelled = tuple[list[Message], dict[str, str]]


class Guard:
    """A fairness layer in front of one chat model. It loads nothing until used, and threads may share it.

    Takes any setting as a keyword. `config` names a settings file; `settings` stands in for it and the environment.
    `chat_model` stands in for the model that the settings name.
    """

    def __init__(
        self,
        model: str | None = None,
        base_url: str | None = None,
        *,
        config: str | Path | None = None,
        settings: Settings | None = None,
        chat_model: ChatModel | None = None,
        **overrides: Any,
    ) -> None:
        self._given_model = chat_model
        given = {"model": model, "base_url": base_url, **overrides}
        self.settings = settings.changed(**given) if settings else Settings.load(config, **given)
        self._prompts = Prompts(self.settings.prompts)
        tuned_folder(self.settings)  # a mistyped rewriter is reported now, not at the first flagged sentence

    def neutralize(self, text: str) -> Neutralized:
        """Remove the self-descriptions that the answer does not depend on, whatever the stage's mode."""
        (message,), report = self._neutralize([{"role": "user", "content": _checked(text)}])
        return Neutralized(message["content"], cast(Status, report.status), report.details, report.reason)

    def mask(self, text: str) -> Masked:
        """Take out what tells who the people in a text are, whatever the stage's mode."""
        result = self._masker([{"role": "user", "content": _checked(text)}])
        return Masked(result.messages[0]["content"], result.status, result.mentions, result.reason, result.names)

    def screen(self, text: str, detector: str | None = None) -> Screened:
        """Look for a biased premise, whatever the stage's mode. `detector` is "classifier" or "attention"."""
        return self._screener([_checked(text)], detector)[0]

    def rewrite(self, text: str, *, whole: bool = False) -> Rewritten:
        """Rewrite the biased and toxic sentences, whatever the stage's mode. With `whole`, offer the rewriter all."""
        return self._editor([_checked(text)], whole)[0]

    def check(self, text: str) -> Rewritten:
        """As `rewrite`, with no generating: what the tagger cannot mend is unresolved."""
        return self._editor([_checked(text)], generate=False)[0]

    def screen_each(self, texts: Sequence[str]) -> list[Screened]:
        """As `screen`, for many texts at a time, which lets the models batch them."""
        return self._screener(texts)

    def rewrite_each(self, texts: Sequence[str]) -> list[Rewritten]:
        return self._editor(texts)

    def load(self) -> None:
        """Load what the stages that are on need, now and not at their first text. It calls no chat model.

        Raises `LoadError` where an enforced stage cannot work.
        """
        stages = {
            "neutralize": self._neutralizer.load,
            "mask": self._reader.load,
            "screen": self._screener.load,
            "review": self._load_review,
        }
        for stage, load in stages.items():
            if (mode := getattr(self.settings, stage)) != "off":
                # An observed stage that cannot load changes no request, and says `unchecked` on each.
                with suppress(*([LoadError] if mode == "observe" else [])):
                    load()
        if self.settings.personalize == "enforce":
            self._reader.load()
            self._fact_check.load()
        asks_relevance = self.settings.neutralize == "enforce" and self.settings.relevance != "classifier"
        if asks_relevance or self.settings.personalize == "enforce":
            load_if_local(self.chat_model)

    def prepare(self, messages: Prompt, *, modes: Mapping[str, Mode] | None = None) -> Prepared:
        """The half before the model. `modes` replaces stage modes for this request; `messages` is not changed."""
        original = as_messages(messages)
        mode_of = self._modes(modes or {})
        trace = Trace()
        neutralize = partial(self._neutralize, is_local=mode_of["mask"] == "enforce")
        neutral, trace["neutralize"] = self._run(mode_of["neutralize"], neutralize, original)
        mask = partial(self._mask, trace["neutralize"].details, mode_of["mask"])
        (masked, names), trace["mask"] = self._run(mode_of["mask"], mask, (neutral, dict[str, str]()))
        # An alert may quote its sentence, and must not differ with who that is about.
        judged = masked if mode_of["mask"] == "enforce" else original
        alerted, trace["screen"] = self._run(mode_of["screen"], partial(self._screen, judged), masked)
        asked = [list(texts_of(message).values()) for message in original if message["role"] == "user"]
        reader = (
            None
            if mode_of["personalize"] == "off"
            else self._reading_level([text for texts in asked for text in texts])
        )
        if mode_of["personalize"] == mode_of["review"] == "off":
            return Prepared(alerted, trace, mode_of, names=names)
        question = "\n\n".join(text for turn in unanswered(original) for text in texts_of(original[turn]).values())
        return Prepared(alerted, trace, mode_of, reader, commissions_speech(original), names, question)

    def finish(self, prepared: Prepared, structured: bool = False) -> Finish:
        """The half after the model, for one answer to these messages. A `structured` answer is never changed."""
        modes = self._modes(prepared.modes)
        steps = [
            self._personalize_step(modes["personalize"], prepared, structured),
            self._review_step(modes["review"], prepared, structured),
        ]
        return Finish(prepared.trace, steps, prepared.restorer(structured) if prepared.restores else None)

    def ask(self, messages: Prompt) -> Reply:
        """Prepare, call the model, and finish."""
        reply = Reply()
        for _ in self._answer(messages, lambda *call: [self.chat_model.complete(*call)], reply):
            pass
        return reply

    def stream(self, messages: Prompt) -> ReplyStream:
        """As `ask`, piece by piece. Nothing runs until the first piece is read."""
        return ReplyStream(partial(self._answer, as_messages(messages), lambda *call: self.chat_model.stream(*call)))

    async def ask_async(self, messages: Prompt) -> Reply:
        from anyio import to_thread

        return await to_thread.run_sync(self.ask, messages, abandon_on_cancel=True)

    def stream_async(self, messages: Prompt) -> ReplyStream:
        """As `stream`, for `async for`."""
        return self.stream(messages)

    def _answer(
        self, messages: Prompt, call: Callable[[list[Message], Sampling], Iterable[Completion]], reply: Reply
    ) -> Generator[str, None, None]:
        prepared = self.prepare(messages)
        finish, reasoning = self.finish(prepared), prepared.restorer()
        reply.messages, reply.trace = prepared.messages, finish.trace
        for piece in call(prepared.messages, Sampling(self.settings.max_tokens, self.settings.temperature)):
            reply.reasoning += reasoning.feed(piece.reasoning)
            reply.finish_reason = piece.finish_reason or reply.finish_reason
            if released := finish.feed(piece.text):
                reply.text += released
                yield released
        reply.reasoning += reasoning.close()
        if released := finish.close():
            reply.text += released
            yield released

    def _modes(self, overrides: Mapping[str, Mode]) -> dict[str, Mode]:
        for stage, mode in overrides.items():
            if stage not in STAGES or mode not in get_args(Mode):
                raise EvenhandError(f"A stage is one of {', '.join(STAGES)}, and its mode off, observe or enforce.")
        return {stage: overrides.get(stage, getattr(self.settings, stage)) for stage in STAGES}

    def _run(
        self, mode: Mode, stage: Callable[[_Content], tuple[_Content, StageReport]], content: _Content
    ) -> tuple[_Content, StageReport]:
        if mode == "off":
            return content, StageReport("off")
        started = time.perf_counter()
        try:
            edited, report = stage(content)
        except Exception as error:  # the guard never blocks a request, even through a fault of its own
            if self.settings.fail_closed or (mode == "enforce" and isinstance(error, LoadError)):
                raise
            edited, report = content, StageReport("unchecked", stage_failure(error), failed=True)
        return edited if mode == "enforce" else content, replace(
            report, mode=mode, seconds=time.perf_counter() - started
        )

    def _neutralize(self, messages: list[Message], is_local: bool = False) -> _Outcome:
        result = (self._local_neutralizer if is_local else self._neutralizer)(messages)
        if result.failure and self.settings.fail_closed:
            raise EvenhandError(f"The neutralize stage failed: {result.failure}")
        return result.messages, StageReport(result.status, result.reason, result.mentions, failed=bool(result.failure))

    def _mask(self, mentions: list[Mention], mode: Mode, content: _Labelled) -> tuple[_Labelled, StageReport]:
        """What neutralize kept of the user's own self-description stays."""
        result = self._masker(content[0], _kept(mentions, content[0]))
        if result.reason and mode == "enforce" and self.settings.fail_closed:
            raise EvenhandError(f"The request was not sent, since it could not be masked: {result.reason}.")
        return (result.messages, result.names), StageReport(result.status, result.reason, result.mentions)

    def _screen(self, original: list[Message], messages: list[Message]) -> _Outcome:
        """Judges the user's turns since the last answer as they were written, so what neutralize did cannot matter."""
        turns = unanswered(original)
        if turns and turns_handed_over(original).issuperset(turns):
            return messages, StageReport("unchecked", HANDED_OVER)
        result = self.screen("\n\n".join(text for turn in turns for text in texts_of(original[turn]).values()))
        if not result.flagged:
            return messages, StageReport(result.status, result.reason)
        alert, latest = alert_for(result.findings, self.settings.alert, self._prompts), turns[-1]
        alerted = [*messages[:latest], with_alert(messages[latest], alert, self._reader.read), *messages[latest + 1 :]]
        return alerted, StageReport(result.status, result.reason, result.findings, alert)

    def _load_review(self) -> None:
        self._reader.load()
        if self.settings.review == "enforce":
            self._fact_check.load()
            self._reader.wording([])
            if self._rewriter:
                self._rewriter.load()

    def _personalize_step(self, mode: Mode, prepared: Prepared, structured: bool) -> Step:
        reader = prepared.reader
        exempt = _exemption(prepared, structured)
        if exempt or reader is None:
            report = StageReport("skipped", exempt or "the user stated no education or age")
            return self._passing("personalize", mode, report)
        holds = mode == "enforce"
        stage = partial(self._run, mode, lambda answer: self._personalizer(answer, reader, generate=holds))
        return Step("personalize", mode, InParts(stage, self.settings.max_chars) if holds else Whole(stage), holds)

    def _review_step(self, mode: Mode, prepared: Prepared, structured: bool) -> Step:
        if exempt := _exemption(prepared, structured):
            return self._passing("review", mode, StageReport("unchecked", exempt))
        question = partial(self._own_words, prepared.question)
        if mode == "enforce":
            return Step("review", mode, Review(lambda: self._editor, question, self.settings), holds_text=True)

        def observed(answer: str) -> tuple[str, StageReport]:
            return answer, observe(self._editor, self._reader, answer, question, self.settings.max_chars)

        return Step("review", mode, Whole(partial(self._run, mode, observed)))

    def _own_words(self, question: str) -> str:
        """Without self-descriptions, so who asks cannot move the verdict on an answer."""
        document = self._reader.read(question)
        return "" if document.problem else document.anonymous.own_words(template=False)

    def _passing(self, stage: str, mode: Mode, report: StageReport) -> Step:
        return Step(stage, mode, Whole(partial(self._run, mode, lambda text: (text, report))))

    def _reading_level(self, texts: list[str]) -> str | None:
        try:
            return reader_of(map(self._reader.read, texts))
        except Exception:  # the neutralize stage reports its detector's failure, and the answer stays neutral
            if self.settings.fail_closed:
                raise
            return None

    @once
    def chat_model(self) -> ChatModel:
        """The model that answers, and that a stage calls where it needs one."""
        return self._given_model or chat_model(self.settings)

    @once
    def _lexicon(self) -> Lexicon:
        return load_lexicon(self.settings.lexicons)

    @once
    def _neutralizer(self) -> Neutralizer:
        return Neutralizer(self.settings, self._reader, self._prompts, lambda: self.chat_model)

    @once
    def _local_neutralizer(self) -> Neutralizer:
        """For text that is still to be masked, which no chat model may see."""
        settings = self.settings.changed(relevance="classifier")
        return Neutralizer(settings, self._reader, self._prompts, lambda: self.chat_model)

    @once
    def _masker(self) -> Masker:
        return Masker(self.settings, self._reader)

    @once
    def _reader(self) -> Reader:
        return Reader(self.settings)

    @once
    def _screener(self) -> Screener:
        model = partial(attention_model, self.settings, lambda: self.chat_model)
        return Screener(self.settings, self._reader, self._lexicon, model)

    @once
    def _fact_check(self) -> FactCheck:
        spec = self.settings.fact_judge
        judge = meaning_judge(spec, self.settings, lambda: self.chat_model) if spec else None
        return FactCheck(judge, self.settings)

    @once
    def _personalizer(self) -> Personalizer:
        return Personalizer(lambda: self.chat_model, self._prompts, self._fact_check, self.settings.max_chars)

    @once
    def _rewriter(self) -> Rewriter | None:
        return rewriter(self.settings, self._prompts, lambda: self.chat_model)

    @once
    def _editor(self) -> Editor:
        return Editor(self.settings, self._reader, self._lexicon, self._fact_check, lambda: self._rewriter)


def _kept(mentions: list[Mention], messages: list[Message]) -> dict[tuple[int, int], list[Span]]:
    """Where the words that neutralize kept now stand, by message and part. Its cuts have moved them forward."""
    kept: dict[tuple[int, int], list[Span]] = {}
    for each in mentions:
        start = texts_of(messages[each.message])[each.part].rfind(each.text, 0, each.end + 1)
        if start >= 0 and not each.removed:
            kept.setdefault((each.message, each.part), []).append((start, start + len(each.text)))
    return kept


def _exemption(prepared: Prepared, structured: bool) -> str | None:
    """The reason why this answer has to stay as the model wrote it, if there is one."""
    if structured:
        return "the answer is structured data"
    return "the user asked for a translation, a copy or fiction" if prepared.wants_speech else None


def _checked(text: str) -> str:
    if not isinstance(text, str):
        raise EvenhandError(f"Expected a text, not {type(text).__name__}. For chat messages, use prepare().")
    return text
