"""Django's settings for serving pages. They are strictest when the contest's address is an https one."""

import hashlib
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from foray.league.pages.rendering import STATIC_FOLDER
from foray.server.folder import ContestFolder

PAGES = Path(__file__).with_name("pages")
WEB_APPS = ["django.contrib.staticfiles", "django_ace"]
LOOPBACK_NAMES = ["localhost", "127.0.0.1", "[::1]"]
DAY = 24 * 3600


def web_settings(folder: ContestFolder) -> dict[str, Any]:
    url = urlsplit(folder.settings.server.url.lower())
    is_secure = url.scheme == "https"
    return {
        "ROOT_URLCONF": "foray.server.pages.urls",
        "MIDDLEWARE": [
            "django.middleware.security.SecurityMiddleware",
            "whitenoise.middleware.WhiteNoiseMiddleware",
            "django.middleware.gzip.GZipMiddleware",
            "django.contrib.sessions.middleware.SessionMiddleware",
            "django.middleware.common.CommonMiddleware",
            "django.contrib.auth.middleware.AuthenticationMiddleware",
            "django.contrib.messages.middleware.MessageMiddleware",
            "django.middleware.clickjacking.XFrameOptionsMiddleware",
            "foray.server.pages.guard.Guard",
            "django.middleware.csrf.CsrfViewMiddleware",
        ],
        "TEMPLATES": [
            {
                "BACKEND": "django.template.backends.jinja2.Jinja2",
                "DIRS": [PAGES / "templates"],
                "OPTIONS": {"environment": "foray.server.pages.rendering.environment"},
            }
        ],
        "STATIC_URL": "/static/",
        "STATICFILES_DIRS": [PAGES / "static", STATIC_FOLDER],
        "WHITENOISE_USE_FINDERS": True,
        "ALLOWED_HOSTS": [*LOOPBACK_NAMES, *([url.hostname] if url.hostname else [])],
        "CSRF_TRUSTED_ORIGINS": [f"{url.scheme}://{url.netloc}"] if url.netloc else [],
        "CSRF_FAILURE_VIEW": "foray.server.pages.errors.stale_form",
        "CSRF_COOKIE_HTTPONLY": True,
        "CSRF_COOKIE_SECURE": is_secure,
        # Browsers share cookies among the ports of a host, and so among its contests.
        "SESSION_COOKIE_NAME": f"foray_{hashlib.sha256(folder.secrets.signing_key.encode()).hexdigest()[:8]}",
        "SESSION_COOKIE_AGE": 30 * DAY,
        "SESSION_COOKIE_SECURE": is_secure,
        "SECURE_SSL_REDIRECT": is_secure,
        # Browsers' preload lists ask for a year, so a month commits nobody for good.
        "SECURE_HSTS_SECONDS": 30 * DAY if is_secure else 0,
        "SECURE_HSTS_INCLUDE_SUBDOMAINS": is_secure,
        "SECURE_HSTS_PRELOAD": is_secure,
        "MESSAGE_STORAGE": "django.contrib.messages.storage.cookie.CookieStorage",
        "AUTH_PASSWORD_VALIDATORS": [
            {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
            for name in ("MinimumLength", "CommonPassword")
        ],
        # `Guard` holds every request to the contest's own limit.
        "DATA_UPLOAD_MAX_MEMORY_SIZE": None,
        "DATA_UPLOAD_MAX_NUMBER_FILES": 1,
        "LOGGING_CONFIG": None,
    }
