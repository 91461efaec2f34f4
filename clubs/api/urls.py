from clubs.api import club_urls, ladder_urls, result_urls

urlpatterns = [*club_urls.urlpatterns, *result_urls.urlpatterns, *ladder_urls.urlpatterns]
