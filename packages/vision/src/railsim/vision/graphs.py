"""Reads an ONNX file, checks it against its entry, and puts it into a form that tract can run."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import onnx
from google.protobuf.message import DecodeError
from onnx import helper, numpy_helper

from railsim.schema import InputError

_LARGEST_FILE = 512 * 2**20


def read_graph(path: Path, shape: tuple[int, ...]) -> tuple[bytes, str, list[str]]:
    """The model for an input of that shape, its input's name and those of its outputs."""
    try:
        if path.stat().st_size > _LARGEST_FILE:
            raise InputError(f"{path}: it is larger than the limit of 512 MB")
        model = onnx.load_model_from_string(path.read_bytes())
    except OSError as error:
        raise InputError(f"{path}: cannot read the file: {error.strerror}") from None
    except DecodeError:
        raise InputError(f"{path}: this is no ONNX model, or a damaged one") from None
    weights = {tensor.name for tensor in model.graph.initializer}
    inputs = [one for one in model.graph.input if one.name not in weights]
    if len(inputs) != 1:
        raise InputError(f"{path}: a detector has one input, and this has {len(inputs)}")
    given = inputs[0].type.tensor_type
    declared = _sizes(inputs[0])
    if len(declared) != 4 or any(own not in (0, n) for own, n in zip(declared, shape, strict=True)):
        raise InputError(f"{path}: it takes {declared}, but its `input` in ai.ron is {list(shape)}")
    if given.elem_type != onnx.TensorProto.FLOAT:
        raise InputError(f"{path}: its input must be 32-bit floats; export it without `half`")
    for dimension, size in zip(given.shape.dim, shape, strict=True):
        dimension.dim_value = size
    _replace_upsampling(model)
    return model.SerializeToString(), inputs[0].name, [one.name for one in model.graph.output]


def _sizes(value: onnx.ValueInfoProto) -> list[int]:
    """A size of 0 is a free one."""
    return [dimension.dim_value for dimension in value.type.tensor_type.shape.dim]


def _replace_upsampling(model: onnx.ModelProto) -> None:
    """Every feature pyramid has `Resize` nodes, and tract fails at those that PyTorch writes."""
    if not any(node.op_type == "Resize" for node in model.graph.node):
        return
    known = onnx.shape_inference.infer_shapes(model, data_prop=True).graph
    sizes = {one.name: _sizes(one) for one in (*known.input, *known.value_info, *known.output)}
    nodes: list[onnx.NodeProto] = []
    for node in known.node:
        if node.op_type == "Resize":
            small, large = (sizes.get(names[0], []) for names in (node.input, node.output))
            if _repeats_pixels(node, small, large):
                nodes += _repetition(node.input[0], node.output[0], small, large)
                continue
        nodes.append(node)
    del model.graph.node[:]
    model.graph.node.extend(nodes)


def _repeats_pixels(node: onnx.NodeProto, small: list[int], large: list[int]) -> bool:
    words = {one.name: one.s for one in node.attribute}
    rule = words.get("coordinate_transformation_mode"), words.get("nearest_mode")
    return (
        words.get("mode", b"nearest") == b"nearest"
        and rule in ((b"asymmetric", b"floor"), (None, None))
        and len(small) == len(large) > 0
        and all(few and many and many % few == 0 for few, many in zip(small, large, strict=True))
    )


def _repetition(
    source: str, result: str, small: list[int], large: list[int]
) -> Iterator[onnx.NodeProto]:
    """Gives each axis that grows one of size 1 behind it, and stacks copies along that."""

    def reshaped(old: str, sizes: list[int], new: str) -> Iterator[onnx.NodeProto]:
        value = numpy_helper.from_array(np.array(sizes, np.int64))
        yield helper.make_node("Constant", [], [f"{new}:sizes"], value=value)
        yield helper.make_node("Reshape", [old, f"{new}:sizes"], [new])

    for axis in reversed(range(len(small))):
        if (factor := large[axis] // small[axis]) > 1:
            opened, stacked = f"{result}:opened{axis}", f"{result}:stacked{axis}"
            yield from reshaped(source, [*small[: axis + 1], 1, *large[axis + 1 :]], opened)
            yield helper.make_node("Concat", [opened] * factor, [stacked], axis=axis + 1)
            source = stacked
    yield from reshaped(source, large, result)
