"""How a service says no.

The API, the sockets and the pages each turn a refusal into their own kind of answer.
"""

from collections.abc import Mapping

from django.utils.functional import Promise


class Refusal(Exception):
    """`detail` is a translated sentence that names the cause; `code` is for programs."""

    status = 400
    code = "invalid"
    # A sentence for each field at fault, where there can be several.
    faults: Mapping[str, str] = {}

    def __init__(self, detail: str | Promise, *, code: str | None = None) -> None:
        self.detail = str(detail)
        self.code = code or self.code
        super().__init__(self.detail)

    @property
    def headers(self) -> dict[str, str]:
        return {}

    def to_dict(self) -> dict[str, str]:
        return {"code": self.code, "detail": self.detail}


class Invalid(Refusal):
    pass


class NotSignedIn(Refusal):
    status = 401
    code = "not_authenticated"

    @property
    def headers(self) -> dict[str, str]:
        return {"WWW-Authenticate": "Bearer"}


class Forbidden(Refusal):
    status = 403
    code = "forbidden"


class NotFound(Refusal):
    status = 404
    code = "not_found"


class Conflict(Refusal):
    status = 409
    code = "conflict"


class TooLarge(Refusal):
    status = 413
    code = "too_large"


class _TryLater(Refusal):
    def __init__(self, detail: str | Promise, *, code: str | None = None, retry_after: int = 60) -> None:
        super().__init__(detail, code=code)
        self.retry_after = retry_after

    @property
    def headers(self) -> dict[str, str]:
        return {"Retry-After": str(self.retry_after)}


class TooMany(_TryLater):
    status = 429
    code = "too_many"


class Unavailable(_TryLater):
    status = 503
    code = "unavailable"
