"""Below a pull request's address."""

import re

from django.urls import path, re_path

from reviewhub.reports.package.names import TITLES
from reviewhub.web.views import package

_NAME = f"(?P<name>{'|'.join(map(re.escape, TITLES))})"

urlpatterns = [
    path("package", package.show_view, name="pull-package"),
    path("package.zip", package.download_all, name="package-zip"),
    re_path(rf"^package/{_NAME}\Z", package.show_view, name="package-view"),
    re_path(rf"^package/{_NAME}/download\Z", package.download, name="package-file"),
]
