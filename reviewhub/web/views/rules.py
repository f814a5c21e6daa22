from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods, require_safe

from reviewhub.analysis.rules import RULES
from reviewhub.pulls import standards
from reviewhub.web import rules_page
from reviewhub.web.forms import refusal_shown_on
from reviewhub.web.lookups import SignedInRequest, get_repository, get_repository_for
from reviewhub.web.rule_switches import Switches
from reviewhub.web.standards_form import StandardsForm
from reviewhub.workflow.actions.standards import choose
from reviewhub.workflow.gathering import conventions_of
from reviewhub.workflow.policy import Policy


@require_safe
def built_in(request: HttpRequest) -> HttpResponse:
    return render(request, "rules/built_in.html", {"families": rules_page.by_family(RULES.values())})


@require_safe
def of_repository(request: HttpRequest, full_name: str) -> HttpResponse:
    repository = get_repository(request, full_name)
    read = repository.committed_standards.values_list("branch", flat=True)
    branch = asked if (asked := request.GET.get("branch")) in list(read) else repository.default_branch
    in_force = standards.in_force(repository, branch)
    context = {
        "repository": repository,
        "branch": branch,
        "other_branches": standards.branches_that_differ(repository, branch),
        "in_force": in_force,
        "families": rules_page.by_family(in_force.standards.rules),
        "unused": [rules_page.RuleRow(rule) for rule in in_force.standards.unused_rules],
        "areas": standards.in_force(repository, repository.default_branch).standards.areas,
        "conventions": conventions_of(repository),
        "switches": Switches(request, repository),
        "why_not_choose": Policy.of(request.user, repository).why_not_choose_standards(),
    }
    return render(request, "rules/page.html", context)


@require_http_methods(["GET", "POST"])
@login_required
def choose_standards(request: SignedInRequest, full_name: str) -> HttpResponse:
    repository = get_repository_for(request, full_name, Policy.why_not_choose_standards)
    form = StandardsForm(request.POST or None, request.FILES or None, current=standards.choice_of(repository))
    if form.is_valid():
        with refusal_shown_on(form, "text"):
            choose(repository, actor=request.user, choice=form.cleaned_data["choice"])
            messages.success(request, "Saved. Open pull requests that it concerns will be analysed again.")
            return redirect("repository-rules", repository.full_name)
    return render(request, "rules/form.html", {"repository": repository, "form": form}, status=form.status)
