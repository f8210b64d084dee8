"""What the models in triton_models/ share. This runs inside Triton's Python backend."""

import os
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import triton_python_backend_utils as backend

from tiltgrid.models.bertgrid.stages import Arrays
from tiltgrid.models.triton import PAGE_FAULT
from tiltgrid.models.weights import SHIPPED

Stage = Callable[[Sequence[Arrays]], list[Arrays]]


def weights_and_device(args: dict[str, str]) -> tuple[Path, str]:
    on_gpu = args["model_instance_kind"] == "GPU"
    device = f"cuda:{args['model_instance_device_id']}" if on_gpu else "cpu"
    return Path(os.environ.get("TILTGRID_WEIGHTS") or SHIPPED), device


def respond(stage: Stage, requests: list[Any], constants: Arrays | None = None) -> list[Any]:
    """Run a dynamic batch, whose requests hold one page each, through `stage` at once."""
    try:
        outputs = stage([_page(request) for request in requests])
    except Exception as error:
        if len(requests) > 1:  # Singly, so that one bad page does not fail its neighbours.
            return [respond(stage, [request], constants)[0] for request in requests]
        fault = backend.TritonError(PAGE_FAULT + type(error).__name__)
        return [backend.InferenceResponse(error=fault)]
    return [_response({**arrays, **(constants or {})}) for arrays in outputs]


def _page(request: Any) -> Arrays:
    page = {}
    for tensor in request.inputs():
        (page[tensor.name()],) = tensor.as_numpy()
    return page


def _response(arrays: Arrays) -> Any:
    tensors = [backend.Tensor(name, array[None]) for name, array in arrays.items()]
    return backend.InferenceResponse(tensors)
