"""Where old scores plug into the core and the families."""

from games.sheets.export import views as _export_slots  # noqa: F401
