"""Checks of what every repository depends on. None of them calls GitHub or git."""

import os
import shutil
from collections.abc import Iterator, Mapping
from datetime import timedelta

import redis
from django.conf import settings
from django.db import Error as DatabaseError
from django.db import connection
from django.db.models import Min
from django.template.defaultfilters import filesizeformat
from django.utils import timezone
from django.utils.timesince import timesince

from reviewhub.accounts import site
from reviewhub.analysis.wording import count, in_words
from reviewhub.jobs.models import STANDING_LANES, Heartbeat, HeartbeatQuerySet, Job, Lane
from reviewhub.limits import MEGABYTE
from reviewhub.operations import safety
from reviewhub.operations.health.results import Result
from reviewhub.operations.schema import NEWER, Schema

OLDEST_GIT = (2, 38)  # It brought `merge-tree --write-tree`.
LEAST_FREE_BYTES = 500 * MEGABYTE
LONGEST_QUICK_WAIT = timedelta(minutes=10)
BROKER_SECONDS = 2


def essentials() -> list[Result]:
    """Without any of these, no work gets done."""
    stored = database()
    return [stored, broker()] if stored.has_failed else [stored, broker(), workers(), schedule()]


def the_rest(own_git: Mapping[str, str]) -> list[Result]:
    """They need the database. `own_git` is the version on the caller's host, if it has looked."""
    versions = {**dict(_alive_workers().values_list("host", "git_version")), **own_git}
    return [*([git(versions)] if versions else []), disk(), *configuration(), failed_jobs()]


def database() -> Result:
    try:
        schema = Schema()
    except DatabaseError as error:
        where = (
            "the data folder" if connection.vendor == "sqlite" else "DATABASE_URL, and that PostgreSQL runs"
        )
        return Result.failure("Database", " ".join(str(error).split()), f"Check {where}.")
    if schema.is_newer:
        return Result.failure("Database", NEWER, "Upgrade, or restore a backup.")
    if schema.is_older:
        return Result.failure("Database", "Its tables are not up to date.", "Run `reviewhub migrate`.")
    version = ".".join(map(str, connection.get_database_version()))
    return Result.ok("Database", f"{connection.display_name} {version} answers.")


def broker() -> Result:
    if not settings.CELERY_BROKER_URL.startswith("redis"):
        spool = settings.DATA_DIR / "spool"
        if os.access(spool, os.W_OK):
            return Result.ok("Broker", "Files in the data folder carry the work.")
        return Result.failure(
            "Broker", f"{spool} cannot be written to.", "Mend its permissions, and restart."
        )
    patience = {"socket_connect_timeout": BROKER_SECONDS, "socket_timeout": BROKER_SECONDS}
    try:
        with redis.Redis.from_url(settings.CELERY_BROKER_URL, retry=None, **patience) as client:
            client.ping()
    except redis.RedisError as error:
        remedy = "Check REDIS_URL, and that Redis runs. Meanwhile, jobs wait in the database."
        return Result.failure("Broker", str(error), remedy)
    except ValueError:  # Its words may quote the password.
        remedy = "Percent-encode symbols in its password."
        return Result.failure("Broker", "REDIS_URL cannot be read.", remedy)
    return Result.ok("Broker", "Redis answers.")


def workers() -> Result:
    duties = list(_alive_workers().values_list("duty", flat=True))
    if missing := [lane.value for lane in STANDING_LANES if lane not in duties]:
        found = f"None takes {in_words(missing)} jobs." if duties else "None is running."
        return Result.failure("Workers", found, "Start `reviewhub serve`, or `reviewhub worker`.")
    since = Job.objects.due(Lane.QUICK).aggregate(since=Min("run_after"))["since"]
    if since and timezone.now() - since > LONGEST_QUICK_WAIT:
        found = f"A quick job has waited for {timesince(since)}."
        return Result.warning("Workers", found, "Read the workers' log, and restart them if it is silent.")
    waiting = Job.objects.unfinished().count()
    return Result.ok("Workers", f"{duties.count(Lane.BULK)} running, with {count(waiting, 'job')} to do.")


def schedule() -> Result:
    if Heartbeat.objects.alive().filter(duty=Heartbeat.SCHEDULE).exists():
        return Result.ok("Schedule", "It is running.")
    found = "It is not running, so no sync starts and no lost job is recovered."
    return Result.failure("Schedule", found, "Start `reviewhub serve`, or `reviewhub beat`.")


def git(versions: Mapping[str, str]) -> Result:
    """Takes them by host."""
    for host, version in versions.items():
        if not version or tuple(map(int, version.split("."))) < OLDEST_GIT:
            found = f"{host} has {f'git {version}' if version else 'no git'}."
            return Result.failure("git", found, "Install git {}.{} or newer there.".format(*OLDEST_GIT))
    return Result.ok("git", f"Version {in_words(sorted(set(versions.values())))} is installed.")


def disk() -> Result:
    free = shutil.disk_usage(settings.DATA_DIR).free
    found = f"{filesizeformat(free)} is free in the data folder."
    if free < LEAST_FREE_BYTES:
        return Result.warning("Disk", found, "Make room, or lower REVIEWHUB_KEEP_DAYS.")
    return Result.ok("Disk", found)


def configuration() -> Iterator[Result]:
    for error in () if settings.DEMO else safety.check_settings():
        yield Result.warning("Settings", error.msg, error.hint or "")
    if site.are_credentials_lost():
        found = "Those for GitHub were stored under another secret key, and cannot be read."
        yield Result.failure("Credentials", found, "Enter them again, under Admin, GitHub.")


def failed_jobs() -> Result:
    if failed := Job.objects.failed().count():
        remedy = "Mend the cause, then choose Retry on the status page or run `reviewhub doctor --retry`."
        return Result.warning("Failed jobs", f"{count(failed, 'job')} could not be done.", remedy)
    return Result.ok("Failed jobs", "There are none.")


def _alive_workers() -> HeartbeatQuerySet:
    return Heartbeat.objects.alive().exclude(duty=Heartbeat.SCHEDULE)
