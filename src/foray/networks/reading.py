"""Reads an ONNX file, and any weights that it keeps in files beside it. Nothing outside its folder is read."""

from pathlib import Path, PurePosixPath, PureWindowsPath

import onnx
import onnx.inliner
from google.protobuf.message import DecodeError

from foray.errors import ForayError
from foray.files import MIB, blaming, read_file
from foray.networks.draft import Array, check_size
from foray.networks.graph import MALFORMED, STANDARD_DOMAINS, item_type
from foray.sandbox.folders import DiskFolder

MAX_FILE_BYTES = 64 * MIB
"""For the file and those beside it, together."""
MAX_NODES = 20_000
OLDEST_OPSET = 11
NOT_ONNX = "it is not an ONNX file"


class OnnxFile:
    def __init__(self, path: Path) -> None:
        data = read_file(path, MAX_FILE_BYTES)
        try:
            model = onnx.ModelProto.FromString(data)
        except DecodeError:
            raise ForayError(_not_onnx(data)) from None
        versions = [opset.version for opset in model.opset_import if opset.domain in STANDARD_DOMAINS]
        if not model.graph.output or not versions:
            raise ForayError(_not_onnx(data))
        if versions[0] < OLDEST_OPSET:
            raise ForayError(f"its opset is {versions[0]}; export it again with an opset of {OLDEST_OPSET} or later")
        self.version: int = versions[0]
        self.graph: onnx.GraphProto = (_without_functions(model) if model.functions else model).graph
        if len(self.graph.node) > MAX_NODES:
            raise ForayError(f"it has more than the limit of {MAX_NODES:,} nodes")
        self._folder = DiskFolder(path.parent)
        self._side_files: dict[str, bytes] = {}
        self._room = MAX_FILE_BYTES - len(data)

    def numbers(self, tensor: onnx.TensorProto) -> Array:
        with blaming(f"the weights `{tensor.name}`"):
            check_size(tuple(tensor.dims))
            try:
                item_type(tensor.data_type)
                if tensor.data_location == onnx.TensorProto.EXTERNAL:
                    stored = self._stored_outside({entry.key: entry.value for entry in tensor.external_data})
                    tensor = onnx.TensorProto(dims=tensor.dims, data_type=tensor.data_type, raw_data=stored)
                return onnx.numpy_helper.to_array(tensor)
            except MALFORMED as error:
                raise ForayError(f"they are damaged or cut short: {error}") from None

    def _stored_outside(self, place: dict[str, str]) -> bytes:
        name, start = place["location"], int(place.get("offset", 0))
        if name not in self._side_files:
            with blaming(name):
                self._side_files[name] = self._side_file(name)
        return self._side_files[name][start : start + int(place["length"]) if "length" in place else None]

    def _side_file(self, name: str) -> bytes:
        path = PureWindowsPath(name)
        if path.anchor or ".." in path.parts:
            raise ForayError("it lies outside the network's folder, so it is not read")
        data = self._folder.read(str(PurePosixPath(*path.parts)), self._room)
        self._room -= len(data)
        if self._room < 0:
            raise ForayError(f"with it the network holds more than the limit of {MAX_FILE_BYTES // MIB} MiB")
        return data


def _not_onnx(data: bytes) -> str:
    if data.startswith(b"PK"):
        return f"{NOT_ONNX}, but an archive such as `torch.save` writes; export it with `torch.onnx.export`"
    return f"{NOT_ONNX}, or it is cut short"


def _without_functions(model: onnx.ModelProto) -> onnx.ModelProto:
    try:
        return onnx.inliner.inline_local_functions(model)
    except (RuntimeError, onnx.checker.ValidationError, *MALFORMED) as error:
        raise ForayError(f"its functions are malformed: {error}") from None
