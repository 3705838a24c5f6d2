from django import forms
from django.core.validators import URLValidator
from django.utils.translation import gettext_lazy as _


class TableOptionsForm(forms.Form):
    call_url = forms.URLField(
        label=_("Video call link"),
        help_text=_("The players get a button that opens it."),
        required=False,
        max_length=500,
        assume_scheme="https",
        validators=[URLValidator(schemes=["http", "https"])],
        error_messages={
            "invalid": _("A video call link is a web address that starts with https:// or http://.")
        },
        # A plain box, because browsers refuse "meet.example.com/abc" in a URL one.
        widget=forms.TextInput(attrs={"inputmode": "url", "autocapitalize": "none", "autocomplete": "off"}),
    )
    watchers_allowed = forms.BooleanField(
        label=_("Let anyone with the link watch"),
        help_text=_("Watchers see no hands and no chat."),
        required=False,
    )
