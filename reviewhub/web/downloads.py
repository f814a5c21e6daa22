from django.http import HttpResponse
from django.utils.http import content_disposition_header


def download(text: str, name: str, media_type: str) -> HttpResponse:
    headers = {"Content-Disposition": content_disposition_header(as_attachment=True, filename=name)}
    return HttpResponse(text, content_type=f"{media_type}; charset=utf-8", headers=headers)
