"""Rewriting a bot's module before it is compiled, so that its fuel and its call stack are alike on every machine."""
