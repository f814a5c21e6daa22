from django.apps import AppConfig
from django.core import checks

from reviewhub.operations import safety


class OperationsConfig(AppConfig):
    name = "reviewhub.operations"

    def ready(self) -> None:
        checks.register(safety.check_settings, checks.Tags.security, deploy=True)
