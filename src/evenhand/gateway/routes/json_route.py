"""What the gateway's own JSON routes share: the limits and errors of the guarded ones, and their documentation."""

from collections.abc import Callable, Coroutine
from typing import Any

from fastapi import APIRouter, Request, Response, Security
from fastapi.routing import APIRoute
from fastapi.security import HTTPBearer
from pydantic import BaseModel

from evenhand.gateway.exchange.bodies import json_bytes, read_request
from evenhand.gateway.exchange.problems import Problem, stage_failed
from evenhand.gateway.queues import WorkQueue
from evenhand.gateway.record import record_of
from evenhand.gateway.service import LARGE_BODY, Service


class ErrorDetail(BaseModel):
    message: str
    type: str
    param: str | None
    code: str


class ErrorBody(BaseModel):
    error: ErrorDetail


def json_router(service: Service, tag: str, documented: bool = True) -> APIRouter:
    class Checked(Request):
        parsed: Any

        async def json(self) -> Any:
            return self.parsed

    class Route(APIRoute):
        def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
            handle = super().get_route_handler()

            async def checked(request: Request) -> Response:
                record = record_of(request.scope)
                record.route = self.path
                # JSON whatever the label, as on the guarded routes: `curl -d` calls everything a form.
                headers = [each for each in request.scope["headers"] if each[0] != b"content-type"]
                request.scope["headers"] = [*headers, (b"content-type", b"application/json")]
                request = Checked(request.scope, request.receive)
                if len(record.body) > LARGE_BODY:
                    request.parsed = await service.queues.requests.run(read_request, record.body)
                elif request.method == "POST":
                    request.parsed = read_request(record.body)
                return await handle(request)

            return checked

    # Only so that the documentation offers a field for the key, which is checked before any route.
    key = HTTPBearer(auto_error=False, description="The gateway's key, where it has one.")
    return APIRouter(
        route_class=Route,
        tags=[tag],
        include_in_schema=documented,
        dependencies=[Security(key)],
        responses={status: {"model": ErrorBody, "description": "An error"} for status in ("4XX", "5XX")},
    )


async def run_stage(queue: WorkQueue, stage: Callable[..., Any], *arguments: Any) -> Any:
    """A stage that is called alone has no request to let through, so its failure is an error."""
    try:
        return await queue.run(stage, *arguments)
    except Problem:
        raise
    except Exception as error:
        raise stage_failed(error) from None


def json_response(body: object) -> Response:
    return Response(json_bytes(body), media_type="application/json")
