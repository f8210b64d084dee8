"""What the models in triton_models/ share. This runs inside Triton's Python backend."""

import os
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import triton_python_backend_utils as backend

from tiltgrid.models.bertgrid.stages import Arrays
from tiltgrid.models.shelf import NOT_LOADED, NotLoadedError, Shelf
from tiltgrid.models.triton import PAGE_FAULT
from tiltgrid.models.weights import SHIPPED

Stage = Callable[[Sequence[Arrays]], list[Arrays]]


def weights_and_device(args: dict[str, str]) -> tuple[Path, str]:
    on_gpu = args["model_instance_kind"] == "GPU"
    device = f"cuda:{args['model_instance_device_id']}" if on_gpu else "cpu"
    return Path(os.environ.get("TILTGRID_WEIGHTS") or SHIPPED), device


def respond(shelf: Shelf[Stage], requests: list[Any]) -> list[Any]:
    """Run a dynamic batch, whose requests hold one page each, through its stage at once."""
    try:
        pages = [_page(request) for request in requests]
        (stage,) = {shelf.stage(page["weights"].tobytes()) for page in pages}
        return [_response(arrays) for arrays in stage(pages)]
    except Exception as error:
        # Singly, so that a bad page, or one for other weights, does not fail its neighbours.
        if len(requests) > 1:
            return [respond(shelf, [request])[0] for request in requests]
        is_new = isinstance(error, NotLoadedError)
        fault = backend.TritonError(NOT_LOADED if is_new else PAGE_FAULT + type(error).__name__)
        return [backend.InferenceResponse(error=fault)]


def _page(request: Any) -> Arrays:
    page = {}
    for tensor in request.inputs():
        (page[tensor.name()],) = tensor.as_numpy()
    return page


def _response(arrays: Arrays) -> Any:
    tensors = [backend.Tensor(name, array[None]) for name, array in arrays.items()]
    return backend.InferenceResponse(tensors)
