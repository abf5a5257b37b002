"""A reference bot, run as plain Python so that its fuel does not depend on Foray's compiler."""

from foray.bots.border_soldier import tick

__all__ = ["tick"]
