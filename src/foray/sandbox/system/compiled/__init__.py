"""The answers to a module's system calls. They are typed Python, and run as native code inside the bot's call."""
