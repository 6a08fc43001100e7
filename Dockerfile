# A base image for Helm operators, laid out like operator-sdk's helm-operator. See docs/helm.md.
#
#   docker build --tag caulk-helm-operator .

FROM python:3.13-slim AS build
WORKDIR /caulk
COPY pyproject.toml constraints.txt README.md LICENSE ./
COPY src src
RUN pip wheel --no-cache-dir --constraint constraints.txt --wheel-dir /wheels . \
    && pip install --no-cache-dir --constraint constraints.txt "$(echo /wheels/caulk-*.whl)[sandbox]"
# caulk knows the digest of Helm's package for amd64. Elsewhere this step says what to give.
ARG HELM_SHA256
RUN caulk helm fetch --sha256="$HELM_SHA256" /helm
# With a read-only root file system, /dev/shm is the one place that every pod can write to.
RUN printf '%s\n' \
        '#!/bin/sh' \
        '[ "$1" = version ] && exec caulk --version' \
        '[ -w "${TMPDIR:-/tmp}" ] || export TMPDIR=/dev/shm' \
        'exec caulk helm "$@"' \
        > /helm-operator \
    && chmod 755 /helm-operator

FROM python:3.13-slim
COPY --from=build /helm /helm-operator /usr/local/bin/
RUN --mount=from=build,source=/wheels,target=/wheels \
    pip install --no-cache-dir --no-index --find-links /wheels /wheels/caulk-*.whl \
    && echo 'helm:x:1001:0::/opt/helm:/usr/sbin/nologin' >> /etc/passwd
ENV HOME=/opt/helm USER_NAME=helm USER_UID=1001
WORKDIR /opt/helm
USER 1001
ENTRYPOINT ["/usr/local/bin/helm-operator", "run", "--watches-file=./watches.yaml"]
