"""The code that runs beside a bot in the sandbox. It uses only the standard library, and is as untrusted as the bot.

`importer` and `surroundings` also serve bots that run in process.
"""
