"""The wire protocols, one a file, and which of them a request speaks. Nothing is translated between them."""

import re
from typing import NamedTuple

from evenhand.gateway.exchange.exchange import REQUEST_STAGES
from evenhand.gateway.exchange.protocol import WireProtocol
from evenhand.gateway.protocols.anthropic import CountMessageTokens, Messages
from evenhand.gateway.protocols.chat import Chat
from evenhand.gateway.protocols.completions import Completions
from evenhand.gateway.protocols.gemini import CountTokens, GenerateContent, StreamGenerateContent
from evenhand.gateway.protocols.ollama import OllamaChat, OllamaGenerate
from evenhand.gateway.protocols.responses import Conversations, Responses, ResponsesInput, StoredItems

# By how the path ends, so that Azure's and Vertex AI's longer paths match too.
_ENDINGS: dict[str, type[WireProtocol]] = {
    "/chat/completions": Chat,
    "/completions": Completions,
    "/responses": Responses,
    "/responses/compact": ResponsesInput,
    "/responses/input_tokens": ResponsesInput,
    "/conversations": Conversations,
    "/v1/messages": Messages,
    "/v1/messages/count_tokens": CountMessageTokens,
    ":generateContent": GenerateContent,
    ":streamGenerateContent": StreamGenerateContent,
    ":countTokens": CountTokens,
    "/api/chat": OllamaChat,
    "/api/generate": OllamaGenerate,
}
_ITEMS = re.compile(r"/conversations/([^/]+)/items(/[^/]+)?$", re.IGNORECASE)
_STORED_RESPONSE = re.compile(r"/responses/([^/]+)(/input_items|/cancel)?$", re.IGNORECASE)
# These are known to ask a model for no answer. Any other body may be a prompt.
_NO_PROMPT = re.compile(
    r"/(?:embeddings|embed|moderations|rerank|tokenize|detokenize|cancel|files|uploads(?:/.*)?|audio/trans\w+"
    r"|conversations/[^/]+|vector_stores(?:/.*)?)$|:(?:batch)?embedContents?$",
    re.IGNORECASE,
)


class Route(NamedTuple):
    """`path` is as the upstream should get it. A route that is not guarded has a protocol for its errors and key."""

    protocol: WireProtocol
    path: str
    guarded: bool

    def unread(self) -> dict[str, str]:
        """For a route that is not guarded: the stages that should have read the body, with the reason."""
        stages = (
            () if self.path.endswith("/api/show") else ("mask",) if _NO_PROMPT.search(self.path) else REQUEST_STAGES
        )
        return dict.fromkeys(stages, "Evenhand does not read this route's requests")


def normalized(path: str) -> str:
    """Any spelling that an upstream might take for a guarded route is guarded."""
    return "/" + "/".join(filter(None, path.replace("\\", "/").split("/")))


def route_of(method: str, path: str, query: str = "", masks: bool = False, is_anthropic: bool = False) -> Route:
    path = normalized(path)
    if method == "POST":
        for ending, protocol in _ENDINGS.items():
            if path.lower().endswith(ending.lower()):
                return Route(protocol(query), path[: -len(ending)] + ending, True)
        if (items := _ITEMS.search(path)) and not items[2]:
            return Route(Conversations(query, items[1]), path, True)
    stored = masks and (_ITEMS.search(path) or _STORED_RESPONSE.search(path))
    if stored and (method == "GET" or stored[2] == "/cancel"):
        return Route(StoredItems(query, stored[1]), path, True)
    family: type[WireProtocol] = WireProtocol
    if path.startswith("/api/"):
        family = OllamaChat
    elif path.startswith(("/v1beta", "/v1alpha")) and "/openai/" not in path:
        family = GenerateContent
    elif is_anthropic or path.startswith("/v1/messages/"):
        family = Messages
    return Route(family(query), path, False)
