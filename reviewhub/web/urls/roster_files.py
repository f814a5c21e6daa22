from django.urls import path

from reviewhub.web.views import roster_files

urlpatterns = [
    path("roster/import", roster_files.import_page, name="roster-import"),
    path("roster/import/confirm", roster_files.confirm_import, name="roster-import-confirm"),
    path("roster/files", roster_files.followed_files, name="roster-files"),
    path("roster/files/stop", roster_files.stop_following, name="roster-files-stop"),
    path("roster.md", roster_files.export_page, name="roster-export-page"),
    path("roster.csv", roster_files.export_csv, name="roster-export-csv"),
]
