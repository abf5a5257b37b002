"""The contest server: a Django site over a contest's folder. Call `startup.start` before importing any of its apps."""

from foray.extras import require_extra

require_extra("server", "hosting a contest")
