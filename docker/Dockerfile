# Build from the repository's root: docker build -f docker/Dockerfile -t weiss-server .
# Both bases must be one Debian release, since the environment is copied from one to the other.
ARG BUILD_IMAGE=rust:1-slim-bookworm
ARG RUNTIME_IMAGE=debian:bookworm-slim

FROM ${BUILD_IMAGE} AS build
RUN python3 -c "import ensurepip" 2>/dev/null \
    || (apt-get update && apt-get install --yes --no-install-recommends python3-venv)
WORKDIR /source
COPY pyproject.toml constraints.txt LICENSE README.md ./
COPY engine engine
COPY weiss_client weiss_client
COPY weiss_server weiss_server
RUN python3 -m venv /opt/weiss \
    && PIP_CONSTRAINT=constraints.txt /opt/weiss/bin/pip install --no-cache-dir .

FROM ${RUNTIME_IMAGE}
RUN python3 --version 2>/dev/null \
    || (apt-get update && apt-get install --yes --no-install-recommends python3 && rm -rf /var/lib/apt/lists/*)
# A new volume takes its owner from the directory that it is mounted on.
RUN useradd --uid 1000 --create-home weiss && install -d -o weiss -g weiss /run/weiss /data
COPY --from=build /opt/weiss /opt/weiss
COPY docker/entrypoint.sh docker/trainer.py /opt/weiss/
ENV PATH=/opt/weiss/bin:$PATH WEISS_ADDRESS=/run/weiss XDG_STATE_HOME=/data PYTHONUNBUFFERED=1
USER weiss
WORKDIR /data
ENTRYPOINT ["/opt/weiss/entrypoint.sh"]
CMD ["weiss-server", "serve"]
