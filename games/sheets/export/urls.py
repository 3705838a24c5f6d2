from django.urls import path

from games.sheets.export import views

urlpatterns = [
    path("export/", views.my_games, name="export_mine"),
    path("families/<slug:code>/export/", views.familys_games, name="export"),
]
