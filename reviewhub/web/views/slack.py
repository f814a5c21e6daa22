from collections.abc import Mapping
from datetime import UTC

from django.conf import settings
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from reviewhub.pipeline.slack.links import Links
from reviewhub.pipeline.slack.previews import previews
from reviewhub.pulls.models import Repository
from reviewhub.web.forms import refusal_shown_on, reported
from reviewhub.web.lookups import SignedInRequest, administered_repository
from reviewhub.web.slack_form import ChannelForm, time_zones
from reviewhub.workflow.actions import slack_channels
from reviewhub.workflow.policy import Policy
from reviewhub.workflow.slack import addresses
from reviewhub.workflow.slack.choice import ChannelChoice, ChannelState, Feed

MESSAGES_SHOWN = 30


@require_safe
@login_required
def overview(request: SignedInRequest, full_name: str) -> HttpResponse:
    repository = administered_repository(request, full_name)
    rows = ChannelState.of_each(repository)
    visible = slack_channels.messages_for(request.user, repository)
    recent = visible.select_related(
        "channel", "nomination__candidate", "event__pull__repository", "event__issue__repository"
    )
    context = {
        "rows": rows,
        "recent": list(recent.order_by("-pk")[:MESSAGES_SHOWN]),
        "is_busy": visible.under_way().exists(),
        "hides_nominations": Policy.of(request.user, repository).why_not_nominate()
        and any(Feed.NOMINATIONS in row.channel.feeds for row in rows),
    }
    return _page(request, repository, "overview", context)


@require_safe
@login_required
def preview(request: SignedInRequest, full_name: str) -> HttpResponse:
    repository = administered_repository(request, full_name)
    site = settings.PUBLIC_URL or (request.build_absolute_uri("/").rstrip("/") if settings.DEMO else "")
    channel = repository.slack_channels.exclude(next_digest_at=None).first()
    shown = previews(Links(repository, site), channel.zone if channel else UTC)
    return _page(request, repository, "preview", {"previews": shown})


@sensitive_post_parameters("url")
@require_http_methods(["GET", "POST"])
@login_required
def edit(request: SignedInRequest, full_name: str, channel_id: int | None = None) -> HttpResponse:
    repository = administered_repository(request, full_name)
    channel = None if channel_id is None else get_object_or_404(repository.slack_channels, pk=channel_id)
    choice = ChannelChoice.of(channel) if channel else ChannelChoice(name="", feeds=[Feed.DIGEST])
    has_url = channel is not None and not addresses.is_lost(channel.webhook)
    sent = request.POST if request.method == "POST" else None
    form = ChannelForm(sent, initial=vars(choice), roster=repository.roster, has_url=has_url)
    if form.is_valid():
        wanted, url = form.choice, form.cleaned_data["url"]
        with refusal_shown_on(form, "url"):
            if channel:
                slack_channels.change(repository, channel.pk, actor=request.user, wanted=wanted, url=url)
            else:
                slack_channels.add(repository, actor=request.user, wanted=wanted, url=url)
            messages.success(request, f"Saved {wanted.name}.{' Send a test to try it.' if url else ''}")
            return redirect("slack", repository.full_name)
    context = {"form": form, "channel": channel, "time_zones": time_zones()}
    return _page(request, repository, "channel", context, status=form.status)


@require_POST
@login_required
def remove(request: SignedInRequest, full_name: str, channel_id: int) -> HttpResponse:
    repository = administered_repository(request, full_name)
    with reported(request, "Removed the channel. The webhook itself works until you revoke it in Slack."):
        slack_channels.remove(repository, channel_id, actor=request.user)
    return redirect("slack", repository.full_name)


@require_POST
@login_required
def send_test(request: SignedInRequest, full_name: str, channel_id: int) -> HttpResponse:
    repository = administered_repository(request, full_name)
    with reported(request, "Queued a test. Recent messages shows how it went."):
        slack_channels.send_test(repository, channel_id, actor=request.user)
    return redirect("slack", repository.full_name)


@require_POST
@login_required
def retry(request: SignedInRequest, full_name: str, message_id: int) -> HttpResponse:
    repository = administered_repository(request, full_name)
    with reported(request, "Queued it again."):
        slack_channels.retry(repository, message_id, actor=request.user)
    return redirect("slack", repository.full_name)


def _page(
    request: HttpRequest, repository: Repository, name: str, context: Mapping[str, object], status: int = 200
) -> HttpResponse:
    shared = {
        "repository": repository,
        "tab": name,
        "why_not_add": slack_channels.IN_THE_DEMO if settings.DEMO else None,
        "lacks_site": not (settings.PUBLIC_URL or settings.DEMO),
    }
    return render(request, f"slack/{name}.html", {**shared, **context}, status=status)
