"""OpenAI's older completions: a bare prompt, or several."""

from evenhand.gateway.exchange.bodies import Json
from evenhand.gateway.exchange.conversation import Conversation, parts_of
from evenhand.gateway.exchange.exchange import REQUEST_STAGES
from evenhand.gateway.exchange.relay import ANSWER
from evenhand.gateway.protocols.chat import Chat, ChatRelay


class _CompletionsRelay(ChatRelay):
    def _edit_choice(self, index: int, choice: Json) -> None:
        self._edit((index, ANSWER), choice, "text", lambda text: self._chunk(index, text=text))

    def _empty_chunk(self) -> Json:
        return self._chunk(0, text="")


class Completions(Chat):
    name = "/v1/completions"
    relay = _CompletionsRelay
    continues_prompt = True

    def read(self, body: Json, conversation: Conversation) -> None:
        prompts = parts_of(body, "prompt")
        for number, prompt in enumerate(prompts):
            if prompt:
                conversation.add(number, "user", [prompt])
        conversation.add(len(prompts), "tool", parts_of(body, "suffix"))
        if not all(prompts) or body.get("prompt_embeds"):
            conversation.unread |= dict.fromkeys(REQUEST_STAGES, "the prompt is tokens or vectors, not text")
        elif len(prompts) > 1:
            conversation.unread["screen"] = "several prompts cannot each get an alert"

    def _answers_in(self, choice: Json) -> list[tuple[Json, str]]:
        return [(choice, "text")] if isinstance(choice.get("text"), str) else []
