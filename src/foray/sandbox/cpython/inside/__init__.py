"""The code that runs beside a bot in the sandbox, on the standard library alone. It is no more trusted than the bot.

`program`, `surroundings` and `worlds` also serve bots that run in process.
"""
