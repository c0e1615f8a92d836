# Build from the checkout's root: docker build -f infra/Dockerfile --target cpu|cuda .
# The CUDA libraries come with torch's wheels, so both start from one base. The host needs the
# NVIDIA driver and container toolkit.
FROM python:3.11-slim-bookworm AS base
RUN apt-get update \
 && apt-get install --yes --no-install-recommends curl git \
 && rm -rf /var/lib/apt/lists/* \
 && useradd --uid 1000 corefloop \
 && install --directory --mode 1777 /models
ENV PIP_NO_CACHE_DIR=1 PYTHONUNBUFFERED=1 HOME=/tmp USER=corefloop HF_HOME=/models
COPY constraints.txt /source/

FROM base AS sources
COPY pyproject.toml README.md LICENSE /source/
COPY src /source/src
COPY pipelines /source/pipelines
COPY flows /source/flows
COPY services /source/services
COPY cli /source/cli
RUN pip wheel --no-deps --wheel-dir /wheels /source

FROM base AS cuda
RUN pip install --constraint /source/constraints.txt torch
COPY --from=sources /wheels /wheels
RUN pip install --constraint /source/constraints.txt "$(echo /wheels/*.whl)[team]"
USER corefloop
CMD ["corefloop", "--help"]

FROM base AS cpu
# An index with torch's CPU build, as PyTorch's install page gives it. Without one, pip takes the
# CUDA build, which runs on a CPU too and is some gigabytes larger.
ARG TORCH_INDEX=
RUN pip install --constraint /source/constraints.txt ${TORCH_INDEX:+--extra-index-url "$TORCH_INDEX"} torch
COPY --from=sources /wheels /wheels
RUN pip install --constraint /source/constraints.txt "$(echo /wheels/*.whl)[team]"
USER corefloop
CMD ["corefloop", "--help"]
