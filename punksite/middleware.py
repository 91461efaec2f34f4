import logging
import time
from collections.abc import Callable
from typing import Any, cast
from urllib.parse import urlsplit

from django.conf import settings
from django.http import HttpRequest, HttpResponse, HttpResponseNotAllowed
from django.http.response import HttpResponseBase
from django.middleware.gzip import GZipMiddleware
from django.utils.cache import add_never_cache_headers
from whitenoise.middleware import WhiteNoiseMiddleware

from punksite import static_files
from punksite.health import healthz
from punksite.metrics import metrics

log = logging.getLogger("punksite.requests")

_SLOW_SECONDS = 1
_OPERATOR_VIEWS: dict[str, Callable[[HttpRequest], HttpResponse]] = {"/healthz": healthz, "/metrics": metrics}


def _restore_port(request: HttpRequest) -> None:
    """nginx's usual settings pass on the host without its port, and links made from it would lead nowhere."""
    public = urlsplit(settings.PUNK_URL)
    if public.port and public.netloc == f"{request.META.get('HTTP_HOST')}:{public.port}":
        request.META["HTTP_HOST"] = public.netloc


class OperatorMiddleware:
    """Logs requests, and answers probes. It goes first: a probe comes by any host name and by plain HTTP."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        if view := _OPERATOR_VIEWS.get(request.path.removesuffix("/")):
            if request.method not in ("GET", "HEAD"):
                return HttpResponseNotAllowed(["GET", "HEAD"])
            response = view(request)
            add_never_cache_headers(response)
            return response
        _restore_port(request)
        started = time.monotonic()
        response = self.get_response(request)
        seconds = time.monotonic() - started
        # An outage is logged by itself, not by each request that it held up.
        slow = seconds >= _SLOW_SECONDS and response.status_code != 503
        if settings.PUNK_ACCESS_LOG or slow:
            level = logging.WARNING if slow else logging.INFO
            line = (request.META.get("REMOTE_ADDR"), request.method, request.path, response.status_code)
            log.log(level, "%s %s %r %d in %d ms", *line, seconds * 1000, extra={"request": request})
        return response


class CompressionMiddleware(GZipMiddleware):
    """Compresses text. Streams are left alone, since an event must not wait in a buffer."""

    def process_response(self, request: HttpRequest, response: HttpResponseBase) -> HttpResponseBase:
        kind = response.get("Content-Type", "")
        is_text = kind.startswith("text/") or "json" in kind or "svg" in kind
        if isinstance(response, HttpResponse) and is_text and response.status_code != 206:
            return super().process_response(request, response) if len(response.content) > 1400 else response
        return response


class StaticFilesMiddleware(WhiteNoiseMiddleware):
    """Sends each file whole: under ASGI, Django would gather WhiteNoise's stream anyway, with a warning."""

    def __call__(self, request: HttpRequest) -> HttpResponseBase:
        if not (asked := static_files.VERSIONED.fullmatch(request.path_info)):
            return cast(HttpResponseBase, super().__call__(request))
        request.path_info = f"{settings.STATIC_URL}{asked[2]}"
        response: HttpResponseBase = super().__call__(request)
        # A page from before an upgrade gets the new file, which must not be kept as the old one.
        if asked[1] == static_files.version() and response.status_code in (200, 304):
            response["Cache-Control"] = "public, max-age=31536000, immutable"
        return response

    def immutable_file_test(self, path: str, url: str) -> bool:
        """WhiteNoise looks for a hash in the file's name, and ours is in the folder's."""
        return False

    @staticmethod
    def serve(static_file: Any, request: HttpRequest) -> HttpResponse:
        headers = dict(request.META)
        if tag := headers.get("HTTP_IF_NONE_MATCH"):
            # Compression marked the tag as weak, and WhiteNoise compares it letter by letter.
            headers["HTTP_IF_NONE_MATCH"] = tag.removeprefix("W/")
        found = static_file.get_response(request.method, headers)
        response = HttpResponse(status=int(found.status), headers=dict(found.headers))
        if found.file:
            try:
                response.content = found.file.read()
            finally:
                found.file.close()
            response["Content-Length"] = len(response.content)
        elif found.status == 304:
            del response["Content-Type"]
        return response
