"""Turns a network in an ONNX file into a plan that `foray.sdk.network` runs, or into a whole bot."""
