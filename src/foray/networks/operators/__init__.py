"""The ONNX operators that are covered. Each module has a table of them, from name to function."""
