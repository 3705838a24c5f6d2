from django.urls import include, path

from games.sheets.views import home, imports

app_name = "sheets"

urlpatterns = [
    path("", include("games.sheets.export.urls")),
    path("families/<slug:code>/old-scores/", home.home, name="home"),
    path("families/<slug:code>/old-scores/link/", home.link, name="link"),
    path("imports/answer/", imports.answer, name="answer"),
    path("imports/<slug:code>/", imports.page, name="import"),
    path("imports/<slug:code>/undo/", imports.undo, name="undo"),
]
