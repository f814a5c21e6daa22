from http import HTTPStatus

from django.core.exceptions import BadRequest, DisallowedHost, RequestDataTooBig
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.template.loader import render_to_string

from reviewhub.errors import BadInput


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    # Plain text: the request may have been refused before anything that a page needs was set up.
    match exception:
        case DisallowedHost():
            advice = (
                "ReviewHub does not know this host name. Set REVIEWHUB_URL to the address that people use."
            )
        case RequestDataTooBig():
            advice = "That was too much text. Go back and shorten it."
        case BadRequest(__cause__=BadInput() as error):
            advice = str(error)
        case _:
            advice = "The request could not be read."
    return HttpResponse(advice, content_type="text/plain; charset=utf-8", status=HTTPStatus.BAD_REQUEST)


def forbidden(request: HttpRequest, exception: Exception) -> HttpResponse:
    return explain(request, HTTPStatus.FORBIDDEN, "Not allowed", str(exception))


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    detail = "There is nothing at this address, or it belongs to a private repository that you cannot see."
    return explain(request, HTTPStatus.NOT_FOUND, "Not found", detail)


def expired_form(request: HttpRequest, reason: str = "") -> HttpResponse:
    detail = "Nothing was changed. Go back, copy anything that you typed, reload the page and try again."
    return explain(request, HTTPStatus.FORBIDDEN, "That form has expired", detail)


def form_only(request: HttpRequest, *, allowed: str) -> HttpResponse:
    detail = "This address only receives a form, and nothing was changed. Go back and use its button."
    response = explain(request, HTTPStatus.METHOD_NOT_ALLOWED, "Not a page", detail)
    response["Allow"] = allowed
    return response


def database_away(request: HttpRequest) -> HttpResponse:
    detail = "ReviewHub cannot reach its database. Try again in a moment."
    status, headers = HTTPStatus.SERVICE_UNAVAILABLE, {"Retry-After": "5"}
    if request.path.startswith("/api/"):
        return JsonResponse({"detail": detail}, status=status, headers=headers)
    page = render_to_string("500.html", {"title": "Back soon", "detail": detail})
    return HttpResponse(page, status=status, headers=headers)


def explain(request: HttpRequest, status: HTTPStatus, title: str, detail: str) -> HttpResponse:
    return render(request, "error.html", {"title": title, "detail": detail}, status=status)
