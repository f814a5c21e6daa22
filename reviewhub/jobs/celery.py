import os

from celery import Celery

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "reviewhub.settings")
# Django's checks load every page's code, which a worker has no use for.
os.environ.setdefault("CELERY_SKIP_CHECKS", "true")

app = Celery("reviewhub")
app.config_from_object("django.conf:settings", namespace="CELERY")
