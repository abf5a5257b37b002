"""The game that the exports serve. A build swaps this module for one that imports the author's class."""

from foray.arcade.kit.rules import Rules

Game = Rules
