"""The OpenAPI schema, worked out once in each process."""

import threading
from typing import Any, ClassVar

from django.http import HttpResponse
from django.utils import translation
from drf_spectacular.utils import extend_schema
from drf_spectacular.views import SpectacularJSONAPIView
from rest_framework.request import Request


class Schema(SpectacularJSONAPIView):
    # The generator takes about a second, and fails when two threads run it at once.
    _lock = threading.Lock()
    _rendered: ClassVar[bytes | str] = b""

    @extend_schema(exclude=True)
    def get(self, request: Request, *args: Any, **kwargs: Any) -> Any:
        with self._lock, translation.override("en"):
            if not Schema._rendered:
                schema = self.generator_class().get_schema(request=None, public=True)
                Schema._rendered = self.renderer_classes[0]().render(schema)
        headers = {"Content-Disposition": f'inline; filename="{self._get_filename(request, None)}"'}
        return HttpResponse(self._rendered, request.accepted_media_type, headers=headers)
