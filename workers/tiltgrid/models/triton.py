"""BERTgrid and TILT on a Triton server, called over gRPC."""

import os
from collections.abc import Iterable, Sequence
from queue import SimpleQueue
from typing import Any

import numpy as np
from tritonclient import grpc
from tritonclient.utils import np_to_triton_dtype

from tiltgrid.document.errors import TiltgridError, UnavailableError
from tiltgrid.document.page import PICTURE_SHAPE
from tiltgrid.document.schema import Question
from tiltgrid.models import archive
from tiltgrid.models.arrays import Arrays
from tiltgrid.models.bertgrid.tensors import TRAITS, PageInput, PageScores, pack_text
from tiltgrid.models.shelf import NOT_LOADED, SERVERS_OWN
from tiltgrid.models.tilt.tensors import Replies, TiltInput, pack

ENSEMBLE, TILT = "bertgrid", "tilt"
# Begins the error of a page that the network itself failed on; any other error is an outage.
PAGE_FAULT = "page fault: "

_USUAL_TOKENS = 5000
_CHANNEL = [
    ("grpc.max_send_message_length", -1),
    ("grpc.max_receive_message_length", -1),
    ("grpc.max_reconnect_backoff_ms", 2000),  # Two minutes by default, long after a restart.
    ("grpc.enable_http_proxy", 0),  # Pages are not for a web proxy's eyes.
]
PROBE = PageInput(
    text=pack_text(["total"]),
    boxes=np.array([[0, 0, 1, 1]], np.float32),
    lines=np.zeros(1, np.int32),
    traits=np.zeros((1, TRAITS), np.float32),
)
# With no questions, TILT's process answers without loading its network.
_UNASKED = TiltInput(
    **vars(PROBE),
    pages=PROBE.lines,
    regions=PROBE.boxes,
    pictures=np.zeros((0, *PICTURE_SHAPE), np.uint8),
)

_Reply = SimpleQueue[tuple[Any, Any]]


class InferenceError(TiltgridError):
    code = "inference_failed"


def connect(url: str) -> Any:
    """`grpcs://` means TLS. The processes that read files have variables, and no settings."""
    return grpc.InferenceServerClient(
        url.removeprefix("grpcs://"),
        ssl=url.startswith("grpcs://"),
        root_certificates=os.environ.get("TILTGRID_CA_FILE") or None,
        channel_args=_CHANNEL,
    )


class TritonScorer:
    def __init__(self, url: str, seconds: float, deployed: bytes | None = None) -> None:
        """`deployed` is an archive of weights to use in place of the server's own."""
        self._client = connect(url)
        self._seconds = seconds
        self._archive = deployed or b""
        self._digest = archive.digest(deployed) if deployed else SERVERS_OWN
        self._model: str | None = None

    @property
    def model(self) -> str:
        """The name of the weights that gave the latest scores."""
        if self._model is None:
            self.check()
        return str(self._model)

    def check(self) -> None:
        """A real inference: Triton calls itself healthy even when a model's process is dead."""
        reply = _send(self._client, TILT, pack(_UNASKED, []), self._seconds)
        self.score([PROBE])
        _outputs(*reply.get(), ())

    def score(self, pages: Sequence[PageInput]) -> list[PageScores]:
        # With a fixed deadline, very dense pages would seem to meet an outage on every run.
        seconds = self._seconds * max(sum(len(page.lines) for page in pages) / _USUAL_TOKENS, 1)
        replies = [self._send(page, seconds) for page in pages]  # At once, to be batched.
        return [self._receive(*sent, seconds) for sent in zip(replies, pages, strict=True)]

    def close(self) -> None:
        self._client.close()

    def _send(self, page: PageInput, seconds: float, attached: bytes = b"") -> _Reply:
        weights = np.frombuffer(self._digest + attached, np.uint8)
        return _send(self._client, ENSEMBLE, vars(page) | {"weights": weights}, seconds)

    def _receive(self, reply: _Reply, page: PageInput, seconds: float) -> PageScores:
        result, error = reply.get()
        if error and NOT_LOADED in error.message():
            result, error = self._send(page, seconds, self._archive).get()
        self._model, arrays = _outputs(result, error, PageScores.__annotations__)
        return PageScores(**arrays)


class TritonAnswerer:
    def __init__(self, url: str, seconds: float) -> None:
        self._client, self._seconds = connect(url), seconds
        self._model: str | None = None

    @property
    def model(self) -> str | None:
        return self._model

    def answer(self, document: TiltInput, questions: Sequence[Question]) -> Replies:
        # The document is encoded once for every dozen questions, and a column takes many steps.
        work = len(document.lines) * (1 + len(questions) / 12) / _USUAL_TOKENS
        reply = _send(self._client, TILT, pack(document, questions), self._seconds * (1 + 2 * work))
        self._model, arrays = _outputs(*reply.get(), Replies.__annotations__)
        return Replies(**arrays)


def _send(client: Any, model: str, arrays: Arrays, seconds: float) -> _Reply:
    inputs = [
        grpc.InferInput(
            name, [1, *array.shape], np_to_triton_dtype(array.dtype)
        ).set_data_from_numpy(array[None])
        for name, array in arrays.items()
    ]
    reply: _Reply = SimpleQueue()
    client.async_infer(
        model, inputs, lambda result, error: reply.put((result, error)), client_timeout=seconds
    )
    return reply


def _outputs(result: Any, error: Any, names: Iterable[str]) -> tuple[str, Arrays]:
    """The name of the weights, and the arrays."""
    if error:
        _, is_fault, cause = error.message().partition(PAGE_FAULT)
        if is_fault:
            raise InferenceError(f"The network failed on a page: {cause}")
        raise UnavailableError(f"Triton is unavailable ({error.status()})")
    return result.as_numpy("model").item().decode(), {n: result.as_numpy(n)[0] for n in names}
