from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST, require_safe

from reviewhub.analysis.wording import count
from reviewhub.jobs import runner
from reviewhub.jobs.models import Job
from reviewhub.operations.health import failed_jobs, repositories, services
from reviewhub.pulls import work
from reviewhub.pulls.models import Checkup, Repository
from reviewhub.web.lookups import SignedInRequest, require_admin


@require_safe
@login_required
def status(request: SignedInRequest) -> HttpResponse:
    require_admin(request)
    checkups = Checkup.objects.in_bulk()
    sections = {
        repository: list(repositories.results_for(repository, checkups.get(repository.pk)))
        for repository in Repository.objects.all()
    }
    shared = [*services.essentials(), *services.the_rest(own_git={})]
    context = {
        "shared": shared,
        "sections": sections.items(),
        "troubles": sum(bool(each.remedy) for results in (shared, *sections.values()) for each in results),
        "failed_jobs": list(failed_jobs.latest()),
        "has_github": any(repository.is_on_github for repository in sections),
        "is_asking": Job.objects.unfinished().filter(kind=work.CHECK_GITHUB.name).exists(),
    }
    return render(request, "admin/status.html", context)


@require_POST
@login_required
def ask_github(request: SignedInRequest) -> HttpResponse:
    require_admin(request)
    work.request_checkups()
    return redirect("status")


@require_POST
@login_required
def retry(request: SignedInRequest, job_id: int | None = None) -> HttpResponse:
    require_admin(request)
    retried = runner.retry(Job.objects.all() if job_id is None else Job.objects.filter(pk=job_id))
    messages.success(
        request, f"Trying {count(retried, 'job')} again." if retried else "Nothing is left to retry."
    )
    return redirect("status")
