"""The detector and the recogniser, loaded at first use so that a fork comes before them."""

from dataclasses import dataclass
from functools import cache
from importlib.resources import files

import cv2
import numpy as np
import onnx
import onnxruntime

from tiltgrid.reading.ocr.graphs import Floats, keep_classes, quantise_mixers
from tiltgrid.reading.sighting import Grey

_RECOGNISER = "PP-OCRv6_rec_small"


class Network:
    def __init__(self, model: onnx.ModelProto) -> None:
        # Callers run one process a core.
        cv2.setNumThreads(1)
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        # No two inputs have one shape, so plans by shape would only pile up.
        options.enable_mem_pattern = False
        self._session = onnxruntime.InferenceSession(
            model.SerializeToString(), options, providers=["CPUExecutionProvider"]
        )

    def __call__(self, image: Grey) -> Floats:
        plane = image.astype(np.float32) / 127.5 - 1
        output: Floats = self._session.run(None, {"x": np.stack([plane] * 3)[None]})[0][0]
        return output


@dataclass(frozen=True)
class Recogniser:
    """The network gives, for each step along a strip, a probability for each of `characters`.

    The first is "", for "nothing here". `latin` are the indices of the Latin ones.
    """

    network: Network
    characters: tuple[str, ...]
    latin: list[int]


@cache
def detector() -> Network:
    model = _model("PP-OCRv6_det_small")
    quantise_mixers(model)
    return Network(model)


@cache
def quick_recogniser() -> Recogniser:
    """8-bit, and for Latin script only: two thirds of the exact one's time."""
    model = _model(_RECOGNISER)
    characters, latin = _alphabet(model)
    keep_classes(model, latin)
    quantise_mixers(model)
    return Recogniser(Network(model), tuple(characters[i] for i in latin), [*range(len(latin))])


@cache
def exact_recogniser() -> Recogniser:
    model = _model(_RECOGNISER)
    return Recogniser(Network(model), *_alphabet(model))


def _alphabet(model: onnx.ModelProto) -> tuple[tuple[str, ...], list[int]]:
    characters = ("", *model.metadata_props[0].value.splitlines(), " ")
    return characters, [i for i, character in enumerate(characters) if is_latin(character)]


def is_latin(character: str) -> bool:
    """Latin letters of living languages, with digits, punctuation and currency signs."""
    return character < "ƀ" or character in "ȘșȚț–—‘’“”•‰™" or "₠" <= character <= "₿"


def _model(name: str) -> onnx.ModelProto:
    return onnx.load_from_string((files("rapidocr") / "models" / f"{name}.onnx").read_bytes())
