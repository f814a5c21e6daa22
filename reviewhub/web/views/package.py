"""The review package: a tab for each of its files, and their downloads."""

from typing import Any

from django.http import Http404, HttpRequest, HttpResponse
from django.urls import reverse
from django.views.decorators.http import require_safe

from reviewhub.addresses import public_url
from reviewhub.pulls import package_downloads, packages
from reviewhub.reports.package.entries import entries_of
from reviewhub.reports.package.files import as_views
from reviewhub.reports.package.markup import slug
from reviewhub.reports.package.materials import Materials
from reviewhub.reports.package.names import README, STARTER, TITLES
from reviewhub.web import package_html
from reviewhub.web.highlighting import highlight
from reviewhub.web.lookups import get_pull
from reviewhub.web.pull_page.page import PullPage
from reviewhub.web.views.pull import show


@require_safe
def show_view(request: HttpRequest, full_name: str, number: int, name: str = README) -> HttpResponse:
    page = PullPage(get_pull(request, full_name, number), request.user)
    if page.report is None:
        return show(request, page, "package")
    materials = packages.materials_around(page.report, page.pull, public_url(request, "/"))
    text = as_views(materials)[name]
    urls = {each: reverse("package-view", args=[full_name, number, each]) for each in TITLES}
    context: dict[str, Any] = {"name": name, "views": [(each, TITLES[each], urls[each]) for each in TITLES]}
    if name == STARTER:
        context["code"] = highlight(text.removesuffix("\n").split("\n"), name)
    else:
        cards = {
            slug(entry.heading): f"{page.pull.get_absolute_url()}#finding-{entry.finding.fingerprint}"
            for entry in entries_of(materials)
        }
        context["html"] = package_html.render(text, urls, cards)
    return show(request, page, "package", **context)


@require_safe
def download(request: HttpRequest, full_name: str, number: int, name: str) -> HttpResponse:
    return package_downloads.one_file(_materials(request, full_name, number), name)


@require_safe
def download_all(request: HttpRequest, full_name: str, number: int) -> HttpResponse:
    return package_downloads.archive(_materials(request, full_name, number), number)


def _materials(request: HttpRequest, full_name: str, number: int) -> Materials:
    pull = get_pull(request, full_name, number)
    if materials := packages.materials_of(pull, public_url(request, "/")):
        return materials
    raise Http404
