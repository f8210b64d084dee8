"""What the models in triton_models/ share. This runs inside Triton's Python backend."""

import os
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import triton_python_backend_utils as backend

from tiltgrid.models.arrays import Arrays
from tiltgrid.models.shelf import NOT_LOADED, NotLoadedError
from tiltgrid.models.triton import PAGE_FAULT
from tiltgrid.models.weights import SHIPPED

Stage = Callable[[Sequence[Arrays]], list[Arrays]]


def device_of(args: dict[str, str]) -> str:
    on_gpu = args["model_instance_kind"] == "GPU"
    return f"cuda:{args['model_instance_device_id']}" if on_gpu else "cpu"


def weights_and_device(args: dict[str, str]) -> tuple[Path, str]:
    return Path(os.environ.get("TILTGRID_WEIGHTS") or SHIPPED), device_of(args)


def named(stage: Stage, name: str) -> Stage:
    """The stage, with its weights' name among each request's outputs."""
    model = np.array([name.encode()], dtype=object)
    return lambda pages: [{**arrays, "model": model} for arrays in stage(pages)]


def respond(stage_for: Callable[[Arrays], Stage], requests: list[Any]) -> list[Any]:
    """Run a dynamic batch, of one page or document a request, through its stage at once."""
    try:
        pages = [_page(request) for request in requests]
        (stage,) = {stage_for(page) for page in pages}
        return [_response(arrays) for arrays in stage(pages)]
    except Exception as error:
        # Singly, so that a bad page, or one for other weights, does not fail its neighbours.
        if len(requests) > 1:
            return [respond(stage_for, [request])[0] for request in requests]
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
