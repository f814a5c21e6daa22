"""Figures for Prometheus. All but the web's own come from the database, so any web process has them."""

import os
from collections.abc import Iterable, Iterator, Sequence

from django.db.models import Count, Min
from django.utils import timezone
from prometheus_client import CollectorRegistry, Histogram, generate_latest
from prometheus_client.core import GaugeMetricFamily
from prometheus_client.multiprocess import MultiProcessCollector
from prometheus_client.registry import Collector

from reviewhub.jobs.models import Heartbeat, Job, Lane
from reviewhub.pulls.models import Checkup, Delivery, PullRequest, SyncState

_Row = tuple[*tuple[object, ...], float]  # Its labels, then its value.


class _Stored(Collector):
    def collect(self) -> Iterator[GaugeMetricFamily]:
        yield from _of_work()
        yield from _of_repositories()


REQUEST_SECONDS = Histogram(
    "reviewhub_request_seconds", "Time to answer a request.", ["view", "status"], registry=None
)


def as_text() -> bytes:
    registry = CollectorRegistry()
    registry.register(_Stored())
    if "PROMETHEUS_MULTIPROC_DIR" in os.environ:
        MultiProcessCollector(registry)  # type: ignore[no-untyped-call]
    else:
        registry.register(REQUEST_SECONDS)
    return generate_latest(registry)


def _of_work() -> Iterator[GaugeMetricFamily]:
    # Each series is there even at zero, so that an alert never has to guess what its absence means.
    jobs = {(lane, state): 0 for lane in Lane.values for state in Job.State.values}
    jobs |= {
        (lane, state): n for lane, state, n in Job.objects.values_list("lane", "state").annotate(Count("pk"))
    }
    yield _gauge("jobs", "Jobs.", ["lane", "state"], ((*key, n) for key, n in jobs.items()))

    now = timezone.now()
    due = {lane: Job.objects.due(lane).aggregate(since=Min("run_after"))["since"] or now for lane in Lane}
    waits = ((lane.value, (now - since).total_seconds()) for lane, since in due.items())
    yield _gauge("longest_job_wait_seconds", "The longest that a due job has waited.", ["lane"], waits)

    alive = dict.fromkeys([*Lane.values, Heartbeat.SCHEDULE], 0)
    alive |= dict(Heartbeat.objects.alive().values_list("duty").annotate(Count("pk")))
    yield _gauge("workers", "Workers and schedulers that are alive.", ["duty"], alive.items())

    writes = dict.fromkeys(Delivery.State.values, 0)
    writes |= dict(Delivery.objects.order_by().values_list("state").annotate(Count("pk")))
    yield _gauge("deliveries", "Actions that are, or were, bound for GitHub.", ["state"], writes.items())


def _of_repositories() -> Iterator[GaugeMetricFamily]:
    pulls = PullRequest.objects.open().filter(repository__is_removed=False)
    for column in ("stage", "analysis"):
        counts = pulls.values_list("repository__full_name", column).annotate(Count("pk"))
        yield _gauge(f"open_pulls_by_{column}", "Open pull requests.", ["repository", column], counts)

    syncs = list(SyncState.objects.filter(repository__is_removed=False).select_related("repository"))
    ends = ((each.repository, each.finished_at.timestamp()) for each in syncs if each.finished_at)
    yield _gauge("last_sync_timestamp_seconds", "When a sync last finished.", ["repository"], ends)
    errors = ((each.repository, bool(each.error)) for each in syncs)
    yield _gauge("sync_failing", "1 if the last sync failed.", ["repository"], errors)

    checkups = Checkup.objects.filter(repository__is_removed=False).select_related("repository")
    left = ((each.repository, quota["api"], quota["remaining"]) for each in checkups for quota in each.quotas)
    yield _gauge("github_quota_remaining", "As last asked, once an hour.", ["repository", "api"], left)


def _gauge(name: str, meaning: str, labels: Sequence[str], rows: Iterable[_Row]) -> GaugeMetricFamily:
    family = GaugeMetricFamily(f"reviewhub_{name}", meaning, labels=labels)
    for row in rows:
        family.add_metric([str(label) for label in row[:-1]], row[-1])
    return family
