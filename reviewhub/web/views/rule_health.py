from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.exceptions import BadRequest
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.views.decorators.http import require_POST, require_safe

from reviewhub.analysis.wording import as_code
from reviewhub.insights.rule_health import Result, health_of, outcomes_of, with_details
from reviewhub.insights.tabs import TABS
from reviewhub.pulls.models.findings import SOURCES
from reviewhub.web.forms import reported
from reviewhub.web.lookups import SignedInRequest, get_repository, get_repository_for, go_back
from reviewhub.web.rule_switches import Switches
from reviewhub.web.views.insights import tab_context
from reviewhub.workflow.actions import rule_switches
from reviewhub.workflow.policy import Policy

PAGE_SIZE = 50


class FindingsQuery(forms.Form):
    rule = forms.CharField(max_length=100, strip=False)
    source = forms.ChoiceField(choices=SOURCES, required=False)
    result = forms.TypedChoiceField(
        choices=[(each.value, each.label) for each in Result], coerce=Result, required=False, empty_value=None
    )


@require_safe
def tab(request: HttpRequest, full_name: str) -> HttpResponse:
    context = tab_context(request, full_name, "rules")
    return render(
        request, "insights/rules.html", context | {"switches": Switches(request, context["repository"])}
    )


@require_safe
def findings(request: HttpRequest, full_name: str) -> HttpResponse:
    """The list behind each of a rule's numbers."""
    repository, query = get_repository(request, full_name), FindingsQuery(request.GET)
    if not query.is_valid():
        raise BadRequest(f"Check `{next(iter(query.errors))}` in the address, or start from the Rules tab.")
    asked = query.cleaned_data
    found = outcomes_of(repository, **asked)
    page = Paginator(found, PAGE_SIZE).get_page(request.GET.get("page"))
    healths = health_of(outcomes_of(repository, rule=asked["rule"], source=asked["source"]))
    context = {
        "repository": repository,
        "tabs": TABS.values(),
        "tab": TABS["rules"],
        "page": page,
        "outcomes": with_details(found[max(page.start_index() - 1, 0) : page.end_index()]),
        "results": {result: sum(each.number(result) for each in healths) for result in Result},
        "switches": Switches(request, repository),
    }
    return render(request, "insights/rule_findings.html", context | asked)


@require_POST
@login_required
def switch(request: SignedInRequest, full_name: str) -> HttpResponse:
    repository = get_repository_for(request, full_name, Policy.why_not_switch_rules)
    rule = request.POST.get("rule", "")
    with reported(request):
        if request.POST.get("switch") == "on":
            rule_switches.switch_on(repository, actor=request.user, rule=rule)
            messages.success(request, f"{as_code(rule)} is on again. Open pull requests will follow shortly.")
        else:
            rule_switches.switch_off(repository, actor=request.user, rule=rule)
            messages.success(
                request, f"Switched {as_code(rule)} off. Open pull requests will follow shortly."
            )
            Switches.offer_undo(request, rule)
    return go_back(request, reverse("rule-health", args=[repository.full_name]))
