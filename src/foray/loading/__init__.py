"""From a bot's name to a bot that can play: finding, unpacking and compiling its code."""
