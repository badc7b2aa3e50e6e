# The gateway, for use in front of an endpoint. See docs/operations.md.
FROM python:3.11-slim

# --build-arg EXTRAS='[local]' adds torch and the embedded model.
ARG EXTRAS=""
ENV HF_HOME=/opt/models PIP_NO_CACHE_DIR=1

RUN --mount=target=/source \
    pip install --constraint /source/constraints.txt "/source${EXTRAS}" \
    && evenhand download \
    && chmod -R a+rX /opt/models \
    && useradd --create-home --uid 10001 evenhand

USER 10001
WORKDIR /home/evenhand

# This address is not loopback, so the gateway will not start without EVENHAND_GATEWAY_KEY or --allow-open.
ENV EVENHAND_HOST=0.0.0.0 EVENHAND_PORT=8000
EXPOSE 8000
HEALTHCHECK --start-period=120s CMD ["python", "-c", \
    "import os, urllib.request; urllib.request.urlopen(f\"http://127.0.0.1:{os.environ['EVENHAND_PORT']}/ready\")"]
ENTRYPOINT ["evenhand", "serve"]
