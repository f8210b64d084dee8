# On top of compose.yaml: the same models on one NVIDIA GPU.
services:
  triton:
    environment:
      TRITON_DEVICE: GPU
      TILTGRID_TRITON_INSTANCES: ${TRITON_INSTANCES:-1}
    deploy:
      resources:
        reservations:
          devices:
            - {driver: nvidia, count: 1, capabilities: [gpu]}
