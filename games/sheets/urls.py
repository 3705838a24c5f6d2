from django.urls import include, path

app_name = "sheets"

urlpatterns = [path("", include("games.sheets.export.urls"))]
