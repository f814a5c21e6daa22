from django.urls import path

from reviewhub.web.views import candidates, counting, nominations

_NOMINATION = "roster/nominations/<int:nomination_id>"

urlpatterns = [
    path("roster/candidates", candidates.candidates, name="candidates"),
    path("roster/candidates/<int:person_id>", candidates.candidate, name="candidate"),
    path("roster/candidates/rule", counting.set_rule, name="rule-of-thumb"),
    path("roster/candidates/history", counting.read_further, name="read-further"),
    path("roster/candidates/history/stop", counting.stop_reading, name="stop-reading"),
    path("roster/candidates/reach", counting.reach, name="reach"),
    path("roster/nominations/new", nominations.nominate, name="nominate"),
    path(_NOMINATION, nominations.nomination, name="nomination"),
    path(f"{_NOMINATION}/support", nominations.support, name="nomination-support"),
    path(f"{_NOMINATION}/take-back", nominations.take_back, name="nomination-take-back"),
    path(f"{_NOMINATION}/withdraw", nominations.withdraw, name="nomination-withdraw"),
    path(f"{_NOMINATION}/confirm", nominations.confirm, name="nomination-confirm"),
]
