from django.urls import path

from reviewhub.web.views import roster_files

urlpatterns = [
    path("roster/import", roster_files.import_page, name="roster-import"),
]
