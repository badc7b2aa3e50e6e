"""One OpenTelemetry span a request, with the fields of its log line and so with no text."""

import time
from collections.abc import Mapping
from typing import Any

from evenhand.errors import require


class Tracing:
    """Exports by OTLP over HTTP, to where the standard OTEL_* variables say."""

    def __init__(self) -> None:
        sdk = require("opentelemetry.sdk.trace", "otel")
        exporter = require("opentelemetry.exporter.otlp.proto.http.trace_exporter", "otel").OTLPSpanExporter()
        # A provider of our own: a global one would also wake libraries whose spans hold paths and queries.
        self._provider = sdk.TracerProvider()
        self._provider.add_span_processor(
            require("opentelemetry.sdk.trace.export", "otel").BatchSpanProcessor(exporter)
        )
        self._tracer = self._provider.get_tracer("evenhand")

    def span(self, headers: Mapping[str, str], started_ago: float, fields: Mapping[str, Any]) -> None:
        from opentelemetry import propagate, trace

        start = time.time_ns() - int(started_ago * 1e9)
        attributes = {f"evenhand.{name}": each for name, each in fields.items() if isinstance(each, str | int | list)}
        span = self._tracer.start_span(
            fields["route"], propagate.extract(headers), trace.SpanKind.SERVER, attributes, start_time=start
        )
        if fields["code"] or fields["failed"] or fields["status"] >= 500:
            span.set_status(trace.StatusCode.ERROR)
        span.end(start + int(fields["seconds"] * 1e9))
