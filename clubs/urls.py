from clubs.pages import club_urls, ladder_urls, result_urls

app_name = "clubs"
urlpatterns = [*club_urls.urlpatterns, *result_urls.urlpatterns, *ladder_urls.urlpatterns]
