from django.urls import path

from games.guide import views

app_name = "guide"

urlpatterns = [
    path("", views.page, name="page"),
    path("steps/", views.next_steps, name="steps"),
]
