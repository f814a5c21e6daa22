"""An installation in a given data folder, as this process and as real ones see it."""

import os
import re
import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from statistics import quantiles

import django
import requests
from django.urls import reverse

NAME = "made/up"
REVIEWHUB = [sys.executable, "-m", "reviewhub"]
SECRET_KEY = "only-for-benchmarks-" * 3


def use(folder: Path) -> None:
    """`DATABASE_URL` and `REDIS_URL` hold as usual."""
    os.environ |= {
        "DJANGO_SETTINGS_MODULE": "reviewhub.settings",
        "REVIEWHUB_DATA_DIR": str(folder),
        "REVIEWHUB_SECRET_KEY": SECRET_KEY,
        "REVIEWHUB_GITHUB_URL": "http://127.0.0.1:9",
    }
    django.setup()


@contextmanager
def running(*arguments: str, log: Path, **variables: str) -> Iterator["subprocess.Popen[bytes]"]:
    with (
        log.open("w") as file,
        subprocess.Popen(
            [*REVIEWHUB, *arguments], env=os.environ | variables, stdout=file, stderr=file
        ) as process,
    ):
        try:
            yield process
        finally:
            process.terminate()


@contextmanager
def serving(*arguments: str, log: Path, **variables: str) -> Iterator[str]:
    """Gives the site's address."""
    with running(*arguments, "--port", "0", log=log, **variables) as process:
        while not (found := re.search(r"running at (http://[\d.:]+\d)", log.read_text())):
            with suppress(subprocess.TimeoutExpired):
                sys.exit(f"It ended with {process.wait(0.2)}: {log.read_text()}")
        yield found[1]


def browser_of(handle: str, site: str) -> requests.Session:
    from reviewers.identity import for_handle
    from reviewhub.accounts.models import SignInLink

    browser = requests.Session()
    browser.trust_env = False
    link = reverse("use-link", args=[SignInLink.objects.issue(for_handle(handle))])
    browser.get(site + link, allow_redirects=False)
    return browser


def p95(values: Sequence[float]) -> float:
    return quantiles(values, n=20, method="inclusive")[-1]
