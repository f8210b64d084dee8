# The API, the workers and the other commands. The context is the repository's root.
FROM python:3.11.16-slim-trixie AS build

# The default build of torch brings several GB of CUDA, which only Triton's image needs.
ARG TORCH_INDEX=https://download.pytorch.org/whl/cpu
ENV PATH=/opt/tiltgrid/venv/bin:$PATH \
    HF_HOME=/opt/tiltgrid/models \
    TILTGRID_CACHE=/opt/tiltgrid/cache
WORKDIR /source
COPY constraints.txt ./
RUN python -m venv /opt/tiltgrid/venv \
    && pip install --no-cache-dir --no-deps --index-url "$TORCH_INDEX" -c constraints.txt torch
COPY . ./
# The servers stay, for pg_dump and for MinIO. Triton has an image of its own.
RUN pip install --no-cache-dir -c constraints.txt . \
    && tiltgrid prepare \
    && rm -rf "$TILTGRID_CACHE"/conda "$TILTGRID_CACHE"/triton-*

FROM python:3.11.16-slim-trixie

RUN useradd --uid 10001 --no-log-init --home-dir /tmp tiltgrid \
    && install -d -o tiltgrid -m 700 /data /backups
COPY --from=build /opt/tiltgrid /opt/tiltgrid
ENV PATH=/opt/tiltgrid/venv/bin:$PATH:/opt/tiltgrid/cache/servers-pg18/bin \
    HF_HOME=/opt/tiltgrid/models \
    HF_HUB_OFFLINE=1 \
    TILTGRID_CACHE=/opt/tiltgrid/cache
USER 10001
EXPOSE 8000
CMD ["tiltgrid", "--help"]
