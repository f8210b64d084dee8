# Triton with the models, for a CPU or a GPU. The context is the repository's root.
FROM nvcr.io/nvidia/tritonserver:25.12-py3

# The Python backend takes its packages from the first python3 on PATH.
RUN python3.12 -m venv --without-pip /opt/tiltgrid/venv
ENV HF_HOME=/opt/tiltgrid/models
# With NumPy 2, the backend may return empty tensors. Only OpenCV needs it, which no model uses.
RUN --mount=type=bind,target=/source \
    python3.12 -m pip --python /opt/tiltgrid/venv/bin/python \
        install --no-cache-dir -c /source/constraints.txt /source \
    && /opt/tiltgrid/venv/bin/pip install --no-cache-dir --no-deps numpy==1.26.4 \
    && /opt/tiltgrid/venv/bin/tiltgrid prepare --no-servers \
    && install -m 755 /source/docker/run-triton /usr/local/bin/ \
    && useradd --uid 10001 --no-log-init --home-dir /tmp tiltgrid
ENV PATH=/opt/tiltgrid/venv/bin:$PATH \
    HF_HUB_OFFLINE=1
USER 10001
EXPOSE 8001 8002
CMD ["run-triton"]
