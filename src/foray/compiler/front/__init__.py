"""Reads source files: modules, classes, annotations and constants. It looks inside no function."""
