from collections.abc import Callable
from dataclasses import dataclass
from functools import wraps
from typing import Any, Generic, NamedTuple, TypeVar

from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_http_methods

from reviewers.models import Person
from reviewhub.pulls.models import Delivery, Topic
from reviewhub.web.lookups import SignedInRequest, get_pull, go_back
from reviewhub.web.pull_page.forms import ActionForm
from reviewhub.web.pull_page.refusal import Refusal
from reviewhub.web.undo import Undo, announce
from reviewhub.web.views.actions.refused_forms import show_on_pull
from reviewhub.workflow.refusals import Refused


class Done(NamedTuple):
    text: str
    undo: Undo | None = None


T = TypeVar("T", bound=Topic)
Said = dict[str, Any]
Action = Callable[[T, Person, Said], str | Done]
View = Callable[[SignedInRequest, str, int], HttpResponse]


@dataclass(frozen=True)
class FormActions(Generic[T]):
    """Makes a view of a function that acts on a form's cleaned data, and returns what to tell the person."""

    find: Callable[[HttpRequest, str, int], T]
    show_refusal: Callable[[HttpRequest, T, Refusal], HttpResponse]

    def __call__(self, form_class: type[ActionForm] = ActionForm) -> Callable[[Action[T]], View]:
        def decorate(act: Action[T]) -> View:
            @wraps(act)
            def view(request: SignedInRequest, full_name: str, number: int) -> HttpResponse:
                topic = self.find(request, full_name, number)
                if request.method == "GET":  # a refusal leaves this address in the address bar
                    return redirect(topic)
                form, earlier = form_class(request.POST), topic.deliveries.last()
                try:
                    done = act(topic, request.user, form.parsed())
                except Refused as refused:
                    # The page is drawn again, not redirected to, so that what was typed is still there.
                    name = request.resolver_match.url_name if request.resolver_match else ""
                    refusal = Refusal(name or "", form, str(refused), refused.status)
                    return self.show_refusal(request, self.find(request, full_name, number), refusal)
                text, undo = Done(done) if isinstance(done, str) else done
                later = topic.deliveries.filter(pk__gt=earlier.pk if earlier else 0)
                announce(request, text + fate_of(later.filter(event__actor=request.user).last()), undo)
                return go_back(request, topic.get_absolute_url())

            return require_http_methods(["GET", "POST"])(login_required(view))

        return decorate


form_action = FormActions(get_pull, show_on_pull)


def fate_of(delivery: Delivery | None) -> str:
    if delivery is None:
        return ""
    if delivery.state == Delivery.State.KEPT:
        return f" Recorded here only. {delivery.reason}"
    return " This goes to GitHub too."
