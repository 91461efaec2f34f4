from django.contrib import admin
from django.shortcuts import redirect
from django.templatetags.static import static
from django.urls import include, path, re_path
from django.views.decorators.cache import cache_control
from django.views.i18n import JavaScriptCatalog
from drf_spectacular.views import SpectacularJSONAPIView, SpectacularSwaggerSplitView

from punkbase.api import no_such_route

_WITH_API = ["tournaments", "replays", "ratings", "coach", "games", "accounts"]
_WITH_PAGES = ["tournaments", "lobby", "replays", "ratings", "games", "accounts"]

urlpatterns = [
    path("favicon.ico", lambda request: redirect(static("site/img/favicon.svg"))),
    path("admin/", admin.site.urls),
    path("api/schema/", SpectacularJSONAPIView.as_view(), name="api-schema"),
    path("api/docs/", SpectacularSwaggerSplitView.as_view(url_name="api-schema"), name="api-docs"),
    *(path("api/v1/", include(f"{app}.api.urls")) for app in _WITH_API),
    re_path(r"^api/v1/", no_such_route),
    path(
        "catalog.js",
        cache_control(no_cache=True)(JavaScriptCatalog.as_view(packages=["punksite"])),
        name="javascript-catalog",
    ),
    *(path("", include(f"{app}.urls")) for app in _WITH_PAGES),
]
