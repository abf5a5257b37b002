"""Runs the plans that `foray build` makes of networks. A bot uses it through `foray.sdk.network`."""
