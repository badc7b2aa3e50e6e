"""Who may use the gateway and under which policy, and the checks that keep other sites' pages out."""

import hmac
from collections.abc import Mapping, Sequence
from ipaddress import ip_address
from urllib.parse import parse_qsl, urlsplit

from evenhand.errors import EvenhandError
from evenhand.gateway.exchange.problems import Problem
from evenhand.gateway.keys import KEY_HEADERS
from evenhand.gateway.policies import Policy, read_policies
from evenhand.gateway.protocols import normalized
from evenhand.settings import Settings

# Where the upstream's routes start. A policy's route that starts otherwise is a prefix to put before them.
UPSTREAM_ROOTS = ("v1", "v1beta", "v1beta1", "v1alpha", "openai", "api")


def check_binding(settings: Settings, address: str) -> None:
    has_keys = settings.gateway_key or any(selector.keys for selector, _ in read_policies(settings).values())
    if not (ip_address(address).is_loopback or has_keys or settings.allow_open):
        raise EvenhandError(
            f"Anyone who can reach {settings.host} could use the gateway. "
            "Set EVENHAND_GATEWAY_KEY to the key that clients must send, or pass --allow-open."
        )


class Access:
    def __init__(self, settings: Settings, policies: Sequence[Policy]) -> None:
        self._default = policies[0]
        self._keys = {key.encode(): policy for policy in policies for key in policy.selector.keys}
        if settings.gateway_key:
            self._keys[settings.gateway_key.get_secret_value().encode()] = self._default
        routes = [(route, policy) for policy in policies for route in policy.selector.routes]
        self._routes = sorted(routes, key=lambda each: -len(each[0]))
        self._hosts = {"localhost", *(_name_in(host) for host in (settings.host, *settings.allowed_hosts))}
        # A page that points its own name at this address still lacks the key.
        self._any_host = "*" in self._hosts or (bool(self._keys) and not settings.allowed_hosts)
        self._origins = {origin.lower().rstrip("/") for origin in settings.allowed_origins}

    def check_host(self, headers: Mapping[str, str]) -> None:
        name = _name_in(headers.get("host", ""))
        if not (self._any_host or name in self._hosts or _is_address(name)):
            raise Problem(403, "host_not_allowed", "The Host header names another site. Add the name to allowed_hosts.")

    def shared_with(self, headers: Mapping[str, str]) -> str | None:
        """The page's origin, if it is another site that the operator let in."""
        origin = headers.get("origin", "")
        return origin if origin.lower() in self._origins else None

    def check_origin(self, headers: Mapping[str, str]) -> None:
        if (origin := headers.get("origin")) is None:
            # An image or a link sends no Origin.
            is_own = headers.get("sec-fetch-site", "none") in ("none", "same-origin")
        else:
            is_own = origin.lower().partition("://")[2] == headers.get("host", "").lower()
        if not is_own and not self.shared_with(headers):
            raise Problem(403, "origin_not_allowed", "The request comes from another site. Add it to allowed_origins.")

    def by_route(self, path: str) -> tuple[Policy, str]:
        """The policy that a path names, and the prefix that the path carries for that alone."""
        for route, policy in self._routes:
            if (normalized(path).lower().replace(":", "/") + "/").startswith(route.replace(":", "/") + "/"):
                is_prefix = route.split("/")[1] not in (*UPSTREAM_ROOTS, "guard", "beta")
                return policy, path[: len(route)] if is_prefix and path.lower().startswith(route) else ""
        return self._default, ""

    def by_key(self, headers: Mapping[str, str], query: str, routed: Policy) -> Policy:
        """A policy's key holds its client to that policy on every route."""
        if not self._keys:
            return routed
        offered = [headers.get(name, "") for name in KEY_HEADERS] + [dict(parse_qsl(query)).get("key", "")]
        scheme, _, token = offered[0].partition(" ")
        offered[0] = token.strip() if scheme.lower() == "bearer" else ""
        known = (key for each in offered for key in self._keys if hmac.compare_digest(each.encode(), key))
        policy = self._keys.get(next(known, b""))
        if policy is None:
            raise Problem(401, "invalid_api_key", "Send the gateway's key as the API key.")
        if policy is self._default and routed.selector.keys:
            raise Problem(403, "policy_not_allowed", "This route needs a key of its own policy.")
        return routed if policy is self._default else policy


def _name_in(host: str) -> str:
    try:
        return host if _is_address(host) else (urlsplit(f"//{host}").hostname or "").rstrip(".")
    except ValueError:
        return ""


def _is_address(name: str) -> bool:
    """Rebinding needs a name that someone else resolves, so a bare address is safe."""
    try:
        ip_address(name)
    except ValueError:
        return False
    return True
