# One image for the head, the workers and the job's submitter. From the repository's root:
#   docker build -f deploy/Dockerfile --build-arg CUP=path/to/cup -t REGISTRY/arena:cup .
FROM python:3.12-slim

# KubeRay's health probes call wget.
# hadolint ignore=DL3008
RUN apt-get update && apt-get install -y --no-install-recommends wget && rm -rf /var/lib/apt/lists/*

WORKDIR /opt/arena
COPY pyproject.toml README.md LICENSE ./
COPY engine engine
COPY agents agents
COPY tournaments tournaments
COPY arena arena
# Add what your agents import.
# hadolint ignore=DL3013
RUN pip install --no-cache-dir ".[cluster]" && useradd --create-home --uid 1000 arena

# The folder with the tournament file and your agents' files. Keep keys out of it.
ARG CUP=examples
COPY ${CUP} /cup

USER 1000
WORKDIR /home/arena
# With this file and these variables, Ray contacts no outside host.
ENV RAY_USAGE_STATS_ENABLED=0 RAY_USAGE_STATS_REPORT_URL=none
RUN touch ray_bootstrap_config.yaml
