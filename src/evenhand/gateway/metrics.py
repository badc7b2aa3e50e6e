"""Prometheus metrics. Every label comes from a fixed set or from the operator, never from a caller."""

import os

from prometheus_client import REGISTRY, CollectorRegistry, Counter, Gauge, Histogram, multiprocess
from prometheus_client.exposition import choose_encoder

from evenhand.trace import Trace

_SECONDS = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60, 120, 300)

REQUESTS = Counter("evenhand_requests", "Requests, by route and status.", ["policy", "route", "status"])
DURATION = Histogram("evenhand_request_seconds", "Time to a reply's last byte.", ["policy", "route"], buckets=_SECONDS)
ERRORS = Counter("evenhand_errors", "The gateway's errors, those inside a stream too.", ["policy", "code"])
OPEN = Gauge("evenhand_open_requests", "Requests in progress.", multiprocess_mode="livesum")
JOBS = Gauge("evenhand_jobs", "Model work that runs or waits.", ["queue"], multiprocess_mode="livesum")
STAGES = Counter("evenhand_stages", "What each stage found.", ["policy", "stage", "mode", "status"])
STAGE_FAULTS = Counter("evenhand_stage_faults", "Requests on which a stage failed.", ["policy", "stage"])
MODEL_FAULTS = Counter("evenhand_stage_model_faults", "Failed calls of stages to the chat model.", ["policy"])
STAGE_DURATION = Histogram("evenhand_stage_seconds", "Time in each stage.", ["policy", "stage"], buckets=_SECONDS)
MENTIONS = Counter("evenhand_mentions", "Self-descriptions, by their fate.", ["policy", "category", "decision", "mode"])
OBSERVATIONS = Counter("evenhand_observations", "Replies to observe: observed or shed.", ["policy", "outcome"])
SHED = Counter("evenhand_observations_shed", "Replies that went unobserved under load.")
OBSERVED_SHARE = Gauge("evenhand_observed_share", "Of about the last 100 replies.", multiprocess_mode="livemin")
OBSERVED_SHARE.set(1)


def count_stages(policy: str, trace: Trace) -> None:
    for stage, report in trace.items():
        if report.mode == "off":
            continue
        STAGES.labels(policy, stage, report.mode, report.status).inc()
        if report.failed:
            STAGE_FAULTS.labels(policy, stage).inc()
        if report.seconds:
            STAGE_DURATION.labels(policy, stage).observe(report.seconds)
        for mention in report.details if stage == "neutralize" else ():
            MENTIONS.labels(policy, mention.category, "removed" if mention.removed else "kept", report.mode).inc()


def exposition(accept: str) -> tuple[bytes, str]:
    """The page and its type. With several workers, the sum over all of them."""
    registry = REGISTRY
    if "PROMETHEUS_MULTIPROC_DIR" in os.environ:
        multiprocess.MultiProcessCollector(registry := CollectorRegistry())
    encode, content_type = choose_encoder(accept)
    return encode(registry), content_type
