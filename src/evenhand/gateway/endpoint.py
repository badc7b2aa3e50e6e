"""The upstream over HTTP. Its address comes from the settings alone, and redirects are not followed."""

import re
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager
from functools import cached_property
from urllib.parse import unquote
from urllib.request import getproxies, proxy_bypass

import aiohttp
from yarl import URL

from evenhand.gateway.exchange.problems import Problem, cut_short, invalid_reply
from evenhand.gateway.keys import KEY_HEADERS, KeyRedactor, basic_credentials
from evenhand.gateway.upstream import HeaderList, UpstreamReply, UpstreamRequest
from evenhand.settings import Settings

_CONNECT_SECONDS = 10
# Under the five seconds after which uvicorn and Node close an idle connection.
_IDLE_SECONDS = 4
_OF_ONE_HOP = {
    b"connection", b"keep-alive", b"te", b"trailer", b"transfer-encoding", b"upgrade", b"content-length",
    b"proxy-authorization", b"proxy-authenticate",
}  # fmt: skip
_NOT_SENT = _OF_ONE_HOP | {b"host", b"accept-encoding", b"expect", b"cookie", b"origin", b"referer"}
_NOT_RETURNED = _OF_ONE_HOP | {b"content-encoding", b"date", b"server", b"set-cookie", b"alt-svc", b"etag"}
_CREDENTIALS = {name.encode() for name in KEY_HEADERS}


class Endpoint:
    def __init__(self, settings: Settings, base_url: str, keys: KeyRedactor, has_own_keys: bool) -> None:
        self._base = URL(base_url).with_user(None)
        self._timeout = settings.timeout
        self._keys = keys
        self._key = settings.api_key.get_secret_value() if settings.api_key else None
        self._basic = basic_credentials(base_url)
        # The client's key goes on only where it is not the gateway's, and the gateway has none to send instead.
        self.forwards_keys = not (self._key or self._basic or has_own_keys)
        self._not_sent = _NOT_SENT if self.forwards_keys else _NOT_SENT | _CREDENTIALS
        # Looked up once: aiohttp's own `trust_env` would use a thread for every request.
        self._proxy = None if proxy_bypass(self._base.host or "") else getproxies().get(self._base.scheme)

    @cached_property
    def _session(self) -> aiohttp.ClientSession:
        return aiohttp.ClientSession(
            connector=aiohttp.TCPConnector(limit=0, keepalive_timeout=_IDLE_SECONDS),
            timeout=aiohttp.ClientTimeout(connect=min(self._timeout, _CONNECT_SECONDS), sock_read=self._timeout),
            cookie_jar=aiohttp.DummyCookieJar(),
            skip_auto_headers=["content-type"],
        )

    @asynccontextmanager
    async def open(self, request: UpstreamRequest) -> AsyncIterator[UpstreamReply]:
        headers = [
            (name.decode("latin-1"), value.decode(errors="replace"))
            for name, value in request.headers
            if name not in self._not_sent and not name.startswith((b"x-evenhand", b"sec-"))
        ]
        with self._as_problems():
            response = await self._session.request(
                request.method,
                url := self._url(request),
                headers=headers + self._credentials(request.protocol.key_header, url),
                data=request.body or None,
                allow_redirects=False,
                proxy=self._proxy,
            )
        async with response:
            yield UpstreamReply(response.status, self._returned(response.raw_headers), self._pieces(response))

    async def close(self) -> None:
        await self._session.close()

    def _url(self, request: UpstreamRequest) -> URL:
        base, (_, first, *_) = self._base.raw_path.rstrip("/"), request.path.split("/")
        if first == "v1" and request.protocol.key_header == "authorization":
            path = base + request.path.removeprefix("/v1")
        elif "/openai/deployments/" in base:  # the operator chose the deployment
            path = base + re.sub("^/openai(/deployments/[^/]+)?", "", request.path)
        else:
            # Other clients' paths start at the server's root, so base_url may end with or without a part of them.
            path = re.sub(rf"(/{re.escape(first)}(/v1)?|/v1\w*(/openai)?)$", "", base) + request.path
        own = [field for field in self._base.raw_query_string.split("&") if field]
        taken = {field.partition("=")[0] for field in own} | (set() if self.forwards_keys else {"key"})
        fields = request.protocol.query.split("&")
        query = "&".join(own + [field for field in fields if field and unquote(field.partition("=")[0]) not in taken])
        return URL.build(
            scheme=self._base.scheme, authority=self._base.raw_authority, path=path, query_string=query, encoded=True
        )

    def _credentials(self, header: str, url: URL) -> list[tuple[str, str]]:
        if not self._key:
            return [("authorization", f"Basic {self._basic}")] if self._basic else []
        names = {header, *(["api-key"] if "/deployments/" in url.path or "api-version" in url.query else ())}
        # Google takes a bearer token for OAuth's. The others' servers differ in which header they read.
        bearer = [] if header == "x-goog-api-key" else [("authorization", f"Bearer {self._key}")]
        return bearer + [(name, self._key) for name in names - {"authorization"}]

    def _returned(self, headers: HeaderList) -> HeaderList:
        lowered = ((name.lower(), value) for name, value in headers)
        return [
            (name, self._keys.hidden(value))
            for name, value in lowered
            if name not in _NOT_RETURNED and not name.startswith((b"access-control-", b"x-evenhand"))
        ]

    async def _pieces(self, response: aiohttp.ClientResponse) -> AsyncIterator[bytes]:
        with self._as_problems():
            async for piece in response.content.iter_any():
                yield piece

    @contextmanager
    def _as_problems(self) -> Iterator[None]:
        # The messages are our own: aiohttp's quote the address, which is not the client's business.
        try:
            yield
        except (aiohttp.ClientConnectorError, aiohttp.ConnectionTimeoutError) as error:
            cause = type(getattr(error, "os_error", error)).__name__
            message = f"The upstream cannot be reached ({cause}). Check base_url, and that the server is up."
            raise Problem(502, "upstream_unreachable", message) from None
        except TimeoutError:
            message = f"The upstream was silent for {self._timeout:g} s. Raise the timeout setting."
            raise Problem(504, "upstream_timeout", message) from None
        except aiohttp.ClientResponseError:
            raise invalid_reply() from None
        except (aiohttp.ClientError, aiohttp.http.HttpProcessingError, OSError):
            raise cut_short() from None
