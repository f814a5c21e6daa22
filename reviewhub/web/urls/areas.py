from django.urls import path

from reviewhub.web.views import areas

urlpatterns = [
    path("roster/coverage", areas.coverage, name="coverage"),
    path("roster/areas/add", areas.edit, name="area-add"),
    path("roster/areas/<int:area_id>", areas.show, name="area"),
    path("roster/areas/<int:area_id>/edit", areas.edit, name="area-edit"),
    path("roster/areas/<int:area_id>/merge", areas.merge, name="area-merge"),
    path("roster/areas/<int:area_id>/remove", areas.set_removed, {"is_removed": True}, name="area-remove"),
    path("roster/areas/<int:area_id>/restore", areas.set_removed, {"is_removed": False}, name="area-restore"),
]
