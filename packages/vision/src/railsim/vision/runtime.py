"""The one place that knows which program runs ONNX files."""

from collections.abc import Callable
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from railsim.schema import InputError

Tensor = NDArray[np.float32]
_LARGEST_FILE = 512 * 2**20


def load_network(path: Path, shape: tuple[int, ...]) -> Callable[[Tensor], list[Tensor]]:
    """A function from an input of that shape to the outputs in order. Raises `InputError`."""
    import onnx
    from google.protobuf.message import DecodeError
    from tract_python import TractModel, TractPythonError

    try:
        if path.stat().st_size > _LARGEST_FILE:
            raise InputError(f"{path}: it is larger than the limit of 512 MB")
        graph = onnx.load_model_from_string(path.read_bytes()).graph
    except OSError as error:
        raise InputError(f"{path}: cannot read the file: {error.strerror}") from None
    except DecodeError:
        raise InputError(f"{path}: this is no ONNX model, or a damaged one") from None
    weights = {tensor.name for tensor in graph.initializer}
    inputs = [one for one in graph.input if one.name not in weights]
    if len(inputs) != 1:
        raise InputError(f"{path}: a detector has one input, and this has {len(inputs)}")
    # A mismatch would abort the whole process inside tract. A size of 0 is a free one.
    declared = [dimension.dim_value for dimension in inputs[0].type.tensor_type.shape.dim]
    if len(declared) != 4 or any(own not in (0, n) for own, n in zip(declared, shape, strict=True)):
        raise InputError(f"{path}: it takes {declared}, but its `input` in ai.ron is {list(shape)}")
    if inputs[0].type.tensor_type.elem_type != onnx.TensorProto.FLOAT:
        raise InputError(f"{path}: its input must be 32-bit floats; export it without `half`")
    name, outputs = inputs[0].name, [one.name for one in graph.output]
    try:
        model = TractModel.load_from_path(path)
    except TractPythonError as error:
        raise InputError(f"{path}: tract cannot load it: {error}") from None

    def run(tensor: Tensor) -> list[Tensor]:
        try:
            results = model.run(**{name: tensor})
        except TractPythonError as error:
            raise InputError(f"{path}: tract cannot run it: {error}") from None
        order = outputs if results.keys() == set(outputs) else results
        return [results[key] for key in order]

    return run
