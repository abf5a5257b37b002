"""The contest server: a Django site over a contest's folder. Call `startup.start` before importing any of its apps."""

from importlib.util import find_spec

from foray.errors import ForayError

if not all(map(find_spec, ("django", "django_ace", "dj_database_url", "tomlkit", "waitress", "whitenoise"))):
    raise ForayError("hosting a contest needs Django: pip install 'foray-arena[server]'")
