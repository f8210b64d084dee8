"""Rewrites of the ONNX graphs that make them cheaper to run."""

from collections.abc import Sequence

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import helper, numpy_helper

Floats = NDArray[np.float32]

# A block of both backbones: 1x1 convolution, bias, GELU spelt out, 1x1 convolution, bias.
_MIXER = ("Conv", "Add", "Div", "Erf", "Add", "Mul", "Mul", "Conv", "Add")
# AVX2 adds pairs of products in 16 bits, which weights of 8 bits would overflow.
_LARGEST_WEIGHT = 63


def keep_classes(model: onnx.ModelProto, classes: Sequence[int]) -> None:
    """Narrow the recogniser's output layer to `classes`."""
    graph = model.graph
    last = max(i for i, node in enumerate(graph.node) if node.op_type == "MatMul")
    weights_and_bias = {node.input[1] for node in graph.node[last : last + 2]}
    for tensor in graph.initializer:
        if tensor.name in weights_and_bias:
            narrow = numpy_helper.to_array(tensor)[..., classes]
            tensor.CopyFrom(numpy_helper.from_array(narrow, tensor.name))
    graph.output[0].type.tensor_type.shape.dim[-1].dim_value = len(classes)


def quantise_mixers(model: onnx.ModelProto) -> None:
    """Run the 1x1 convolutions, most of the work, as 8-bit matrix products.

    Activations are scaled as they come, so there is no calibration set.
    """
    graph = model.graph
    _drop_identities(graph)
    constants = _constants(graph)
    nodes, rewritten, at = list(graph.node), [], 0
    while at < len(nodes):
        block = nodes[at : at + len(_MIXER)]
        if tuple(node.op_type for node in block) == _MIXER:
            rewritten += _mixer(graph, block, constants)
            at += len(_MIXER)
        else:
            rewritten.append(nodes[at])
            at += 1
    graph.ClearField("node")
    graph.node.extend(rewritten)
    model.opset_import.append(helper.make_opsetid("com.microsoft", 1))
    _drop_unused(graph)


def _mixer(
    graph: onnx.GraphProto, block: list[onnx.NodeProto], constants: dict[str, Floats]
) -> list[onnx.NodeProto]:
    result = block[-1].output[0]

    def product(
        convolution: onnx.NodeProto, bias: onnx.NodeProto, x: str, y: str
    ) -> onnx.NodeProto:
        weights = constants[convolution.input[1]][:, :, 0, 0].T
        scale = np.maximum(np.abs(weights).max(axis=0), 1e-12) / _LARGEST_WEIGHT
        inputs = {
            f"{y}.weights": np.round(weights / scale).astype(np.int8),
            f"{y}.scale": scale,
            f"{y}.zero": np.zeros(len(scale), np.int8),
            f"{y}.bias": constants[bias.input[1]].ravel(),
        }
        graph.initializer.extend(numpy_helper.from_array(v, name) for name, v in inputs.items())
        return helper.make_node("DynamicQuantizeMatMul", [x, *inputs], [y], domain="com.microsoft")

    a, b, c, d = (f"{result}.{step}" for step in "abcd")
    return [
        helper.make_node("Transpose", [block[0].input[0]], [a], perm=[0, 2, 3, 1]),
        product(block[0], block[1], a, b),
        helper.make_node("Gelu", [b], [c], domain="com.microsoft"),
        product(block[-2], block[-1], c, d),
        helper.make_node("Transpose", [d], [result], perm=[0, 3, 1, 2]),
    ]


def _constants(graph: onnx.GraphProto) -> dict[str, Floats]:
    return {tensor.name: numpy_helper.to_array(tensor) for tensor in graph.initializer}


def _drop_identities(graph: onnx.GraphProto) -> None:
    outputs = {output.name for output in graph.output}
    source: dict[str, str] = {}
    kept = []
    for node in graph.node:
        node.input[:] = [source.get(name, name) for name in node.input]
        if node.op_type == "Identity" and node.output[0] not in outputs:
            source[node.output[0]] = node.input[0]
        else:
            kept.append(node)
    graph.ClearField("node")
    graph.node.extend(kept)


def _drop_unused(graph: onnx.GraphProto) -> None:
    used = {name for node in graph.node for name in node.input}
    kept = [tensor for tensor in graph.initializer if tensor.name in used]
    graph.ClearField("initializer")
    graph.ClearField("value_info")
    graph.initializer.extend(kept)
