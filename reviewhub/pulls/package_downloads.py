"""A review package as the pages and the API both send it."""

from django.http import HttpResponse
from django.utils.http import content_disposition_header

from reviewhub.reports.package.files import as_files, as_zip
from reviewhub.reports.package.materials import Materials
from reviewhub.reports.package.names import STARTER


def one_file(materials: Materials, name: str) -> HttpResponse:
    kind = "text/x-python" if name == STARTER else "text/markdown"
    return _attachment(as_files(materials)[name], name, f"{kind}; charset=utf-8")


def archive(materials: Materials, number: int) -> HttpResponse:
    folder = f"review-{number}-{materials.report.head[:8]}"
    return _attachment(as_zip(as_files(materials), folder), f"{folder}.zip", "application/zip")


def _attachment(content: bytes, name: str, content_type: str) -> HttpResponse:
    disposition = content_disposition_header(as_attachment=True, filename=name)
    return HttpResponse(content, content_type=content_type, headers={"Content-Disposition": disposition})
