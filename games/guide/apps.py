from django.apps import AppConfig


class GuideConfig(AppConfig):
    name = "games.guide"

    def ready(self) -> None:
        from games.guide import wiring  # noqa: F401
