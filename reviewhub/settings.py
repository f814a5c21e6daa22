"""Django's settings, all read from the environment. docs/settings.md lists the variables."""

from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import dj_database_url
import django_stubs_ext
from csp.constants import NONE, SELF

from reviewhub import data_folder, environment
from reviewhub.errors import BadInput
from reviewhub.limits import Limits

django_stubs_ext.monkeypatch()

# ReviewHub

DEMO = environment.flag("REVIEWHUB_DEMO", default=False)
DATA_DIR = data_folder.prepare(is_demo=DEMO)
LIMITS = Limits.from_environment()
PUBLIC_URL = environment.url("REVIEWHUB_URL")
ANONYMOUS_READING = DEMO or environment.flag("REVIEWHUB_ANONYMOUS_READING", default=True)
GITHUB_URL = environment.url("REVIEWHUB_GITHUB_URL", "https://github.com")
MACHINE_USERS = frozenset(handle.lower() for handle in environment.words("REVIEWHUB_MACHINE_USERS"))
SYNC_SECONDS = environment.number("REVIEWHUB_SYNC_SECONDS", 120)
CLOSED_PULLS = environment.number("REVIEWHUB_CLOSED_PULLS", 500)
HISTORY_COMMITS = environment.number("REVIEWHUB_HISTORY_COMMITS", 5_000)
KEEP_DAYS = environment.number("REVIEWHUB_KEEP_DAYS", 90)
ANALYSES_YIELD = environment.flag("REVIEWHUB_ANALYSES_YIELD", default=True)
WEB_PROCESSES = environment.number("REVIEWHUB_WEB_PROCESSES", 3)
WORKER_SLOTS = environment.number("REVIEWHUB_WORKER_SLOTS", 2)

# The demo lets anyone act as anyone, so it must never reach real data or credentials.
GITHUB_TOKEN = "" if DEMO else environment.secret("GITHUB_TOKEN")
GITHUB_APP_ID, GITHUB_APP_KEY = (
    ("", "") if DEMO else environment.secret_pair("REVIEWHUB_GITHUB_APP_ID", "REVIEWHUB_GITHUB_APP_KEY")
)
GITHUB_CLIENT_ID, GITHUB_CLIENT_SECRET = (
    ("", "")
    if DEMO
    else environment.secret_pair("REVIEWHUB_GITHUB_CLIENT_ID", "REVIEWHUB_GITHUB_CLIENT_SECRET")
)
WEBHOOK_SECRET = "" if DEMO else environment.secret("REVIEWHUB_WEBHOOK_SECRET")
_database_url = "" if DEMO else environment.secret("DATABASE_URL")
_redis_url = "" if DEMO else environment.secret("REDIS_URL")

SECRET_KEY = "" if DEMO else environment.secret("REVIEWHUB_SECRET_KEY")
if _database_url and not SECRET_KEY:
    raise BadInput(
        "DATABASE_URL is set, so REVIEWHUB_SECRET_KEY must be too. Make one with: openssl rand -hex 32"
    )
SECRET_KEY = SECRET_KEY or data_folder.secret_key(DATA_DIR)

# Database

DATABASES: dict[str, Any] = {
    "default": {
        "ENGINE": "django.db.backends.sqlite3",
        "NAME": DATA_DIR / "reviewhub.sqlite3",
        "CONN_MAX_AGE": None,  # A new connection reads the schema again, and has nothing cached.
        "OPTIONS": {
            # Without these and WAL, concurrent workers meet "database is locked".
            "transaction_mode": "IMMEDIATE",
            "timeout": 20,
            "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=NORMAL; PRAGMA mmap_size=2000000000",
        },
    }
}
if _database_url:
    if not _database_url.startswith(("postgres://", "postgresql://")):
        raise BadInput("DATABASE_URL must look like postgres://USER:PASSWORD@HOST/DATABASE.")
    try:
        DATABASES["default"] = dj_database_url.parse(_database_url, conn_max_age=60, conn_health_checks=True)
    except ValueError:
        raise BadInput("DATABASE_URL cannot be read. Percent-encode symbols in its password.") from None
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

# Celery

CELERY_BROKER_TRANSPORT_OPTIONS: dict[str, Any]
if _redis_url:
    if not _redis_url.startswith(("redis://", "rediss://")):
        raise BadInput("REDIS_URL must look like redis://HOST:6379/0.")
    CELERY_BROKER_URL = _redis_url
    if _redis_url.startswith("rediss://"):
        CELERY_BROKER_USE_SSL = {"ssl_cert_reqs": "required"}  # Or else any certificate would do.
    CELERY_BROKER_TRANSPORT_OPTIONS = {
        # A click must not hang on a dead broker: its job is in the database, and the sweep finds it.
        "max_retries": 0,
        "socket_connect_timeout": 2,
        # A message whose acknowledgement fails stays counted, and a worker full of them never listens again.
        "ack_emulation": False,
    }
else:
    CELERY_BROKER_URL = "filesystem://localhost"
    CELERY_BROKER_TRANSPORT = "reviewhub.jobs.spool:Transport"
    CELERY_BROKER_TRANSPORT_OPTIONS = {
        "data_folder_in": str(DATA_DIR / "spool"),
        "data_folder_out": str(DATA_DIR / "spool"),
        "control_folder": str(DATA_DIR / "spool" / "control"),
        "polling_interval": 0.05,
    }
    CELERY_WORKER_PREFETCH_MULTIPLIER = 0  # Any limit stalls this transport for two seconds once it is met.
CELERY_BROKER_CONNECTION_MAX_RETRIES = None
CELERY_BROKER_CONNECTION_RETRY_ON_STARTUP = True
CELERY_IMPORTS = ["reviewhub.jobs.tasks", "reviewhub.pipeline.tasks"]
CELERY_TASK_DEFAULT_QUEUE = "quick"
CELERY_TASK_IGNORE_RESULT = True
CELERY_TASK_PUBLISH_RETRY = False
CELERY_TASK_TIME_LIMIT = 2 * 60 * 60
# Only for tasks that are acknowledged late, and ours are not. Unset, it logs a warning at each outage.
CELERY_WORKER_CANCEL_LONG_RUNNING_TASKS_ON_CONNECTION_LOSS = True
CELERY_WORKER_ENABLE_REMOTE_CONTROL = False
CELERY_WORKER_HIJACK_ROOT_LOGGER = False
CELERY_WORKER_LOST_WAIT = 1
CELERY_BEAT_SCHEDULE = {
    task: {"task": task, "schedule": seconds, "options": {"expires": seconds * 5}}
    for task, seconds in {
        "jobs.sweep": 2,
        "pipeline.start_due_syncs": min(SYNC_SECONDS, 20),
        "pipeline.offer_to_models": min(SYNC_SECONDS, 20),
        "pipeline.check_due_readers": 60,
        "pipeline.queue_due_digests": 60,
        "pipeline.follow_the_clock": 60 * 60,
        "pipeline.keep_house": 60 * 60,
    }.items()
}

# Django

INSTALLED_APPS = [
    "reviewhub.cli",
    "reviewhub.web",
    "reviewhub.operations",
    "reviewhub.pulls",
    "reviewhub.accounts",
    "reviewhub.jobs",
    "reviewers",
    "allauth.account",
    "allauth.socialaccount",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "django.forms",
    "django_htmx",
    "template_partials",
]
MIDDLEWARE = [
    "reviewhub.web.middleware.PublicSchemeMiddleware",
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "reviewhub.web.middleware.TimingMiddleware",
    "csp.middleware.CSPMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "allauth.account.middleware.AccountMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "reviewhub.web.middleware.OutageMiddleware",
    "reviewhub.web.middleware.NearMissMiddleware",
    "reviewhub.api.middleware.WrongMethodMiddleware",
]
ROOT_URLCONF = "reviewhub.urls"
AUTH_USER_MODEL = "reviewers.Person"
LOGIN_URL = "sign-in"
ACCOUNT_USER_MODEL_EMAIL_FIELD = None
SOCIALACCOUNT_REQUESTS_TIMEOUT = 15
SOCIALACCOUNT_ADAPTER = "reviewhub.web.github_sign_in.Outcomes"
APPEND_SLASH = False
TIME_ZONE = "UTC"
USE_I18N = False

# A wheel carries the templates inside the package; a checkout has them beside it.
_package = Path(__file__).parent
_templates = _package / "templates" if (_package / "templates").is_dir() else _package.parent / "templates"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [_templates],
        "APP_DIRS": True,
        "OPTIONS": {
            "builtins": [
                "template_partials.templatetags.partials",
                "reviewhub.web.templatetags.links",
                "reviewhub.web.templatetags.marks",
                "reviewhub.web.templatetags.people",
                "reviewhub.web.templatetags.texts",
                "reviewhub.web.templatetags.times",
            ],
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "reviewhub.web.context.site",
            ],
        },
    }
]
FORM_RENDERER = "django.forms.renderers.TemplatesSetting"
STATIC_URL = "/static/"
WHITENOISE_USE_FINDERS = True

_public = urlsplit(PUBLIC_URL)
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]", *([_public.hostname] if _public.hostname else [])]
CSRF_TRUSTED_ORIGINS = [f"{_public.scheme}://{_public.netloc}"] if PUBLIC_URL else []
CSRF_COOKIE_SECURE = SESSION_COOKIE_SECURE = _public.scheme == "https"
SECURE_HSTS_SECONDS = 365 * 24 * 60 * 60 if SESSION_COOKIE_SECURE else 0
SECURE_HSTS_INCLUDE_SUBDOMAINS = True
SILENCED_SYSTEM_CHECKS = [
    "security.W008",  # Only the proxy that ends TLS can tell http from https, so redirecting is its job.
    "security.W021",  # Browsers' preload lists bind a whole domain, which is for its owner to decide.
]
CSRF_FAILURE_VIEW = "reviewhub.web.views.errors.expired_form"
# Browsers share cookies between ports, and the demo may run beside a real installation.
# With the prefix, they take the cookie neither over plain http nor from a neighbouring subdomain.
_cookie_prefix = "__Host-" if SESSION_COOKIE_SECURE else ""
SESSION_COOKIE_NAME = _cookie_prefix + ("reviewhub_demo_session" if DEMO else "reviewhub_session")
CSRF_COOKIE_NAME = _cookie_prefix + "reviewhub_csrf"
DATA_UPLOAD_MAX_MEMORY_SIZE = 4 * LIMITS.roster_bytes  # pasted text arrives percent-encoded
CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": [SELF],
        "base-uri": [NONE],
        "form-action": [SELF],
        "frame-ancestors": [NONE],
    }
}

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {
        "line": {
            "class": "reviewhub.logs.MaskingFormatter",
            "format": "{asctime} {levelname} {name}: {message}",
            "style": "{",
        }
    },
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "line"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        "django": {"handlers": [], "level": "WARNING"},
        "django.request": {"level": "ERROR"},
        "django.security.DisallowedHost": {"level": "CRITICAL"},
        "waitress.queue": {"level": "ERROR"},
        "reviewhub": {
            "level": "INFO" if environment.flag("REVIEWHUB_LOG_JOBS", default=False) else "WARNING"
        },
    },
}
