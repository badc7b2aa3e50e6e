"""Running the gateway: its socket, its workers, and stopping."""

import gc
import logging
import os
import signal
import socket
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import urlsplit

import uvicorn
from starlette.types import ASGIApp
from uvicorn.config import STARTUP_FAILURE
from uvicorn.supervisors import Multiprocess

from evenhand.errors import EvenhandError
from evenhand.gateway import logs
from evenhand.settings import Settings

# The openai client's own limit. With a shorter one, a new base_url would break a slow call that used to work.
UPSTREAM_SECONDS = 600
_BACKLOG = 2048
# Longer than clients and load balancers keep an idle connection, so that they close it and we do not.
_IDLE_SECONDS = 75


def serve(settings: Settings) -> None:
    """Blocks until SIGINT or SIGTERM, and until the open requests are answered."""
    settings = _with_serving_defaults(settings)
    _allow_many_sockets()
    with _listening(settings) as listener:
        host, port = listener.getsockname()[:2]
        address = f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"
        if settings.workers == 1:
            config = _config(settings, partial(_ready_app, settings, address))
            config.load()
            # uvicorn raises the signal again once it has shut down, and that is a normal end.
            signal.signal(signal.SIGTERM, signal.default_int_handler)
            with suppress(KeyboardInterrupt):
                uvicorn.Server(config).run([listener])
        else:
            _supervise(settings, address, listener)
    logs.log("stopped")


def _supervise(settings: Settings, address: str, listener: socket.socket) -> None:
    with TemporaryDirectory(prefix="evenhand-") as folder:
        # Each worker is a new process, whose metrics library reads this when it is imported.
        os.environ["PROMETHEUS_MULTIPROC_DIR"] = folder
        cause = Path(folder, "why-a-worker-cannot-start")
        supervisor = Multiprocess(_config(settings, partial(_worker_app, settings, address, cause)), [listener])
        supervisor.run()
        if any(process.exitcode == STARTUP_FAILURE for process in supervisor.processes):
            raise EvenhandError(
                cause.read_text("utf-8") if cause.exists() else "A worker could not start. See the log."
            )


def _with_serving_defaults(settings: Settings) -> Settings:
    defaults = {
        "timeout": UPSTREAM_SECONDS,
        # Half of a worker's cores, so that observing a reply leaves the rest to requests.
        "threads": min(max((os.cpu_count() or 1) // (2 * settings.workers), 1), 4),
    }
    return settings.changed(**{name: each for name, each in defaults.items() if name not in settings.model_fields_set})


def _config(settings: Settings, app: Callable[[], ASGIApp]) -> uvicorn.Config:
    logging.captureWarnings(True)
    return uvicorn.Config(
        app,
        factory=True,
        interface="asgi3",
        workers=settings.workers,
        ws="none",
        log_config=logs.CONFIGURATION,
        access_log=False,
        server_header=False,
        proxy_headers=False,
        backlog=_BACKLOG,
        timeout_keep_alive=_IDLE_SECONDS,
        timeout_graceful_shutdown=settings.shutdown_timeout,
        # Loading a model can keep a worker from answering its supervisor for a while.
        timeout_worker_healthcheck=15,
    )


def _ready_app(settings: Settings, address: str) -> ASGIApp:
    # Not at the top: a new worker has to answer its supervisor before it has time for these.
    from evenhand.gateway.app import create_app
    from evenhand.gateway.service import Service

    service = Service(settings)
    service.load()
    app = create_app(service)
    # What is loaded by now stays, so no collection needs to pause a request to walk it.
    gc.freeze()
    # A small request waits this long for each of its many turns while a large one runs Python code.
    sys.setswitchinterval(0.00025)
    logs.log("ready", base_url=f"{address}/v1", playground=f"{address}/" if settings.playground else None)
    return app


def _worker_app(settings: Settings, address: str, cause: Path) -> ASGIApp:
    logging.captureWarnings(True)
    try:
        return _ready_app(settings, address)
    except EvenhandError as error:
        cause.write_text(str(error), "utf-8")
        sys.exit(STARTUP_FAILURE)


def _listening(settings: Settings) -> socket.socket:
    from evenhand.gateway.access import check_binding

    try:
        found = socket.getaddrinfo(settings.host.strip("[]"), settings.port, type=socket.SOCK_STREAM)
        family, *_, address = min(found, key=lambda each: each[0] != socket.AF_INET)
        check_binding(settings, str(address[0]))
        _refuse_a_loop(settings, str(address[0]))
        listener = socket.create_server(address, family=family, backlog=_BACKLOG)
    except (OSError, UnicodeError) as error:
        cause = str(getattr(error, "strerror", None) or error).partition(" (")[0]
        raise EvenhandError(
            f"Cannot listen on {settings.host} port {settings.port}: {cause}. Check --host and --port."
        ) from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def _refuse_a_loop(settings: Settings, address: str) -> None:
    """Port 8000 is also where vLLM and `transformers serve` listen."""
    upstream, own = urlsplit(settings.base_url or ""), {settings.host, address}
    if address in ("127.0.0.1", "0.0.0.0", "::1", "::"):
        own |= {"localhost", "::1" if ":" in address else "127.0.0.1"}
    if upstream.port == settings.port and upstream.hostname in own:
        raise EvenhandError(
            f"base_url uses port {settings.port}, and so would the gateway. Choose another with --port."
        )


def _allow_many_sockets() -> None:
    """A request takes two, and many systems start a process with room for 256 or 1,024."""
    with suppress(ImportError, ValueError, OSError):
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        wanted = 10_240 if hard == resource.RLIM_INFINITY else hard
        resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, wanted), hard))
