from http import HTTPStatus

from django.contrib.auth.models import AnonymousUser
from django.http import HttpRequest
from ninja.errors import HttpError
from ninja.security import HttpBearer

from reviewers.models import Person
from reviewhub.accounts.models import ApiToken
from reviewhub.accounts.site import allows_anonymous_reading
from reviewhub.pulls.models.repositories import Viewer

_NO_TOKEN = (
    "Send a valid token as `Authorization: Bearer TOKEN`. "
    "Make one on your account page, or with `reviewhub token create HANDLE`."
)
_NO_UPLOAD_TOKEN = (
    "Send a valid token as `Authorization: Bearer TOKEN`. "
    "Make one for CI with `reviewhub token create HANDLE --uploads-to OWNER/NAME`."
)


class PersonRequest(HttpRequest):
    auth: Person


class ViewerRequest(HttpRequest):
    auth: Viewer


class TokenRequest(HttpRequest):
    auth: ApiToken


class Bearer(HttpBearer):
    """Cookies never count, so the API needs no CSRF check."""

    def __call__(self, request: HttpRequest) -> Viewer:
        if request.method == "GET" and self.header not in request.headers and allows_anonymous_reading():
            return AnonymousUser()
        if isinstance(person := super().__call__(request), Person):
            return person
        raise HttpError(HTTPStatus.UNAUTHORIZED, _NO_TOKEN)

    def authenticate(self, request: HttpRequest, token: str) -> Person | None:
        return ApiToken.objects.owner_of(token.strip())


class UploadBearer(HttpBearer):
    """For the only routes that also take a token for uploads."""

    def __call__(self, request: HttpRequest) -> ApiToken:
        if isinstance(token := super().__call__(request), ApiToken):
            return token
        raise HttpError(HTTPStatus.UNAUTHORIZED, _NO_UPLOAD_TOKEN)

    def authenticate(self, request: HttpRequest, token: str) -> ApiToken | None:
        return ApiToken.objects.use(token.strip())
