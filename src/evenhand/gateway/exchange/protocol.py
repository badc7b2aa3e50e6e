"""What the exchange needs to know of a wire protocol. The defaults are OpenAI's."""

from evenhand.gateway.exchange.bodies import Json
from evenhand.gateway.exchange.conversation import Conversation
from evenhand.gateway.exchange.problems import Problem, bad_request
from evenhand.gateway.exchange.relay import Relay
from evenhand.gateway.exchange.reply_review import ReplyReview


class WireProtocol:
    """One request's route. `name` is fixed, so it is safe in logs and metrics. `stored_id` is an id in its path."""

    name = "/v1/*"
    key_header = "authorization"
    relay = Relay
    generates = True
    """Whether a reply holds an answer to review."""
    continues_prompt = False
    """Whether the model writes on from the prompt's last character."""

    def __init__(self, query: str = "", stored_id: str | None = None) -> None:
        self.query = query
        self.stored_id = stored_id

    def read(self, body: Json, conversation: Conversation) -> None:
        """Add the request's turns. Raises a Problem where it is malformed."""

    def streams(self, body: Json) -> bool:
        if not isinstance(body.get("stream"), bool | None):
            raise bad_request("'stream' should be true or false.", "stream")
        return bool(body.get("stream"))

    def wants_json(self, body: Json) -> bool:
        return False

    def earlier_id(self, body: Json) -> str | None:
        """The id of the history that the upstream holds for this request."""
        return self.stored_id

    def later_ids(self, body: Json, reply: Json) -> list[str]:
        """The ids that a later request may name this one by. `reply` may be one event of a stream."""
        return []

    def edit_reply(self, reply: Json, review: ReplyReview, restores: bool) -> None:
        """Pass each answer of a whole reply through `review`, in place. Raises a Problem where it is no reply."""

    def error_body(self, problem: Problem) -> Json:
        return problem.body()


def is_json_format(requested: object) -> bool:
    return isinstance(requested, dict) and requested.get("type", "text") != "text"
