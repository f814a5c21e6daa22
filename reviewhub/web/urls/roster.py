from django.urls import path

from reviewhub.web.views import git_names, profiles, roster, sharing

urlpatterns = [
    path("roster", roster.roster, name="roster"),
    path("roster/add", roster.add_member, name="roster-add"),
    path("roster/<int:person_id>", roster.edit_member, name="roster-member"),
    path("roster/names", git_names.listing, name="git-names"),
    path("roster/names/<int:person_id>", git_names.link, name="git-name-link"),
    path("roster/share", sharing.share, name="roster-share"),
    path("roster/part", sharing.part, name="roster-part"),
    path("roster/sigs/add", roster.edit_sig, name="sig-add"),
    path("roster/sigs/<int:sig_id>", roster.edit_sig, name="sig"),
    path("roster/sigs/<int:sig_id>/remove", roster.remove_sig, name="sig-remove"),
    path("people/<int:person_id>", profiles.profile, name="profile"),
    path("people/<int:person_id>/edit", profiles.edit, name="profile-edit"),
    path("people/<int:person_id>/away", profiles.add_absence, name="absence-add"),
    path(
        "people/<int:person_id>/away/<int:absence_id>/remove", profiles.remove_absence, name="absence-remove"
    ),
    path("people/<int:person_id>/confirm-area", profiles.confirm_area, name="proposal-confirm"),
    path("people/<int:person_id>/decline-area", profiles.decline_area, name="proposal-decline"),
]
