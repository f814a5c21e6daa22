from django.urls import path

from reviewhub.web.views import roster

urlpatterns = [
    path("roster", roster.roster, name="roster"),
    path("roster/add", roster.add_member, name="roster-add"),
    path("roster/<int:person_id>", roster.edit_member, name="roster-member"),
    path("roster/sigs/add", roster.edit_sig, name="sig-add"),
    path("roster/sigs/<int:sig_id>", roster.edit_sig, name="sig"),
    path("roster/sigs/<int:sig_id>/remove", roster.remove_sig, name="sig-remove"),
]
