"""One guarded call, from the request's bytes to the reply's. The caller does the sending, and picks the threads."""

from collections import Counter
from dataclasses import replace

from evenhand.gateway.exchange.bodies import Json, json_bytes, read_reply, read_request
from evenhand.gateway.exchange.conversation import Conversation
from evenhand.gateway.exchange.failures import raise_reported
from evenhand.gateway.exchange.history import History, Turn
from evenhand.gateway.exchange.names import NameRestorer
from evenhand.gateway.exchange.options import Options
from evenhand.gateway.exchange.problems import Problem, stage_failed, unreadable
from evenhand.gateway.exchange.protocol import WireProtocol
from evenhand.gateway.exchange.reply_review import REPLY_STAGES, ReplyReview
from evenhand.guard import Guard
from evenhand.reply import Prepared
from evenhand.settings import STAGES, Mode, Settings
from evenhand.text.messages import Message, texts_of
from evenhand.trace import StageReport, Trace

TRACE_FORMAT = 1
# `max_chars` bounds one message. These bound the work for a whole conversation.
MAX_TEXTS = 2_000
MAX_CHARS = 1_000_000
REQUEST_STAGES = tuple(stage for stage in STAGES if stage not in REPLY_STAGES)
_ANSWERED = Turn({"role": "assistant", "content": ""}, 0)
_HISTORY = "the upstream holds the history, which the gateway has not seen"
_NO_NAMES = (
    "This conversation's earlier turns are not in this process's memory, so its masked names cannot be told apart. "
    "Send the whole history in the request."
)


class Exchange:
    """`prepare`, then `read_reply` or the protocol's relay. `review` and `names` exist once it is prepared."""

    review: ReplyReview
    names: NameRestorer | None

    def __init__(self, guard: Guard, protocol: WireProtocol, raw: bytes, options: Options, history: History) -> None:
        self.protocol = protocol
        self.wants_trace = options.trace
        self._guard, self._history, self._raw = guard, history, raw
        self._modes = modes_of(guard.settings, options)
        if not protocol.generates:
            self._modes |= dict.fromkeys(REPLY_STAGES, "off")
        self._masks = self._modes["mask"] == "enforce"
        self._body = {} if protocol.stored_id and not raw else read_request(raw)
        self._conversation = Conversation(for_mask=self._modes["mask"] != "off")
        protocol.read(self._body, self._conversation)
        self.streams = protocol.streams(self._body)
        self._earlier = self._earlier_turns()
        self._messages = [*(turn.message for turn in self._earlier or ()), *self._conversation.messages]
        self._lengths = self._lengths_to_read()
        self._remembered: list[str] = []

    @property
    def size(self) -> int:
        """The characters that `prepare` has to read."""
        return sum(map(sum, self._lengths))

    @property
    def prepare_runs_models(self) -> bool:
        return any(self._modes[stage] != "off" for stage in REQUEST_STAGES)

    @property
    def edits_reply(self) -> bool:
        return self.review.holds_text or self.names is not None

    def prepare(self) -> bytes:
        """The body to send on: the caller's own bytes, unless a stage changed something."""
        modes, unread = dict(self._modes), self._conversation.unread
        # The next turn may pass this process by too, and then what was cut could never come back.
        only_observes = self._earlier is None and self.protocol.generates and modes["neutralize"] == "enforce"
        if only_observes:
            modes["neutralize"] = "observe"
        if excess := self._excess():
            unread = dict.fromkeys(REQUEST_STAGES, excess)
        refuse_unchecked(self._guard.settings, unchecked := unchecked_stages(modes, unread))
        skipped: dict[str, Mode] = dict.fromkeys(REQUEST_STAGES if excess else (), "off")
        structured = self.protocol.wants_json(self._body)
        try:
            prepared = self._guard.prepare(self._messages or [{"role": "system"}], modes=modes | skipped)
            # Names are restored here, in every text of the reply, and so not by `finish`.
            self.review = ReplyReview(self._guard, replace(prepared, names={}), structured)
            self.names = NameRestorer(prepared.names, structured) if prepared.restores else None
        except Exception as error:  # only with fail_closed
            raise stage_failed(error) from None
        self._trace = Trace({stage: self._renumbered(prepared.trace[stage]) for stage in REQUEST_STAGES})
        for stage, report in unchecked.items():
            self._trace[stage] = replace(self._trace[stage], status="unchecked", reason=report.reason, mode=report.mode)
        if only_observes:
            report = self._trace["neutralize"]
            self._trace["neutralize"] = replace(report, reason="; ".join(filter(None, [report.reason, _HISTORY])))
        self._write(prepared)
        return json_bytes(self._body) if self._conversation.changed else self._raw

    def remember(self, reply: Json) -> None:
        """Where the upstream stores this exchange, keep what it will lack."""
        if (ids := self.protocol.later_ids(self._body, reply)) and ids != self._remembered:
            self._remembered = ids
            for each in ids:
                self._history.put(each, self._turns)

    def read_reply(self, raw: bytes) -> None:
        """Runs models if `review.holds_text`."""
        try:
            self._reply, self._raw_reply = read_reply(raw), raw
            if self._reply.get("error"):
                raise_reported(raw)
            self.protocol.edit_reply(self._reply, self.review, self.names is not None)
        except Problem:
            raise_reported(raw)
            raise
        self.remember(self._reply)
        self.review.end()
        if self.names:
            self._reply = self.names.restored(self._reply)

    def reply(self) -> bytes:
        if self.wants_trace:
            return json_bytes(self._reply | {"evenhand": self.full_trace()})
        return json_bytes(self._reply) if self.edits_reply else self._raw_reply

    def trace(self) -> Trace:
        return Trace(self._trace | self.review.trace())

    def full_trace(self) -> Json:
        trace, texts = self.trace(), self.review.traces()
        shown: Json = {"format": TRACE_FORMAT, "summary": trace.summary(), "stages": trace.to_dict()}
        return shown | {"texts": [each.to_dict() for each in texts]} if len(texts) > 1 else shown

    def _earlier_turns(self) -> list[Turn] | None:
        """None where the upstream holds some that we do not know."""
        earlier_id = self.protocol.earlier_id(self._body)
        turns = self._history.get(earlier_id) if earlier_id else []
        if turns is None and self._masks:
            raise Problem(409, "history_unknown", _NO_NAMES)
        return [*turns, _ANSWERED] if turns else turns

    def _write(self, prepared: Prepared) -> None:
        earlier, conversation = self._earlier or [], self._conversation
        conversation.write(prepared.messages[len(earlier) : len(self._messages)])
        report, alert = prepared.trace["neutralize"], prepared.trace["screen"].alert
        removed = Counter(each.message for each in report.details if each.removed and report.mode == "enforce")
        unseen = [min(removed[number], turn.removed) for number, turn in enumerate(earlier)]
        unseen += [removed[number] for number in range(len(earlier), len(self._messages))]
        self._turns = [Turn(*each) for each in zip(self._messages, unseen, strict=True) if each[1] or self._masks]
        if (words := conversation.latest_words()) is None:
            return
        if self.protocol.continues_prompt and alert and words.read().endswith(f"\n\n{alert}"):
            words.write(f"{alert}\n\n{words.read()[: -len(alert) - 2]}")
        # This turn needs an identity that was removed from an earlier one.
        for number in reversed([number for number, turn in enumerate(earlier) if unseen[number] < turn.removed]):
            said = "\n\n".join(texts_of(prepared.messages[number]).values())
            words.write(f'(Earlier I wrote: "{said}")\n\n{words.read()}')
            conversation.changed = True

    def _renumbered(self, report: StageReport) -> StageReport:
        """With its messages numbered as in the request, and without those of earlier requests."""
        numbers, skipped = self._conversation.numbers, len(self._earlier or ())
        details = [
            replace(each, message=numbers[each.message - skipped]) if hasattr(each, "message") else each
            for each in report.details
            if getattr(each, "message", skipped) >= skipped
        ]
        return replace(report, details=details)

    def _lengths_to_read(self) -> list[list[int]]:
        roles = ("user", "system", "developer") if self._guard.settings.neutralize_system else ("user",)
        reads_all = self._modes["mask"] != "off"
        return [_lengths(each) for each in self._messages if reads_all or each["role"] in roles]

    def _excess(self) -> str | None:
        """Why the request is too long to check, if it is."""
        settings, excess = self._guard.settings, None
        if not self.prepare_runs_models:
            return None
        if sum(map(len, self._lengths)) > MAX_TEXTS or self.size > max(MAX_CHARS, settings.max_chars):
            excess = f"the conversation has more than {MAX_TEXTS:,} texts or {MAX_CHARS:,} characters to read"
        # Without fail_closed the stages leave out that one message, and say so.
        elif settings.fail_closed and any(sum(each) + 2 * len(each) - 2 > settings.max_chars for each in self._lengths):
            excess = f"a message has more than {settings.max_chars:,} characters (max_chars)"
        if excess and settings.fail_closed:
            raise Problem(413, "too_large", str(unreadable(excess)))
        return excess


def modes_of(settings: Settings, options: Options) -> dict[str, Mode]:
    return {stage: options.modes.get(stage, getattr(settings, stage)) for stage in STAGES}


def unchecked_stages(modes: dict[str, Mode], reasons: dict[str, str]) -> Trace:
    """The reports of the stages that are on, and have a reason why they cannot read all of a request."""
    on = (stage for stage in reasons if modes[stage] != "off")
    return Trace({stage: StageReport("unchecked", reasons[stage], mode=modes[stage]) for stage in on})


def refuse_unchecked(settings: Settings, unchecked: Trace) -> None:
    if unchecked and settings.fail_closed:
        raise unreadable(str(next(iter(unchecked.values())).reason))


def _lengths(message: Message) -> list[int]:
    arguments = [call["function"]["arguments"] for call in message.get("tool_calls", ())]
    return [len(text) for text in (*texts_of(message).values(), *arguments)]
