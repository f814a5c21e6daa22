from django.contrib.auth.decorators import login_required
from django.core.exceptions import PermissionDenied
from django.http import HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from reviewhub.web.lookups import SignedInRequest
from reviewhub.workflow import matches
from reviewhub.workflow.refusals import NotAllowed


@require_safe
@login_required
def find(request: SignedInRequest) -> HttpResponse:
    try:
        found = matches.find(request.user)
    except NotAllowed as refusal:
        raise PermissionDenied(str(refusal)) from refusal
    context = {"matches": found, "capacity_notes": list(matches.capacity_notes(request.user))}
    return render(request, "assigning/find.html", context)
