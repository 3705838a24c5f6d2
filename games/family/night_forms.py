from django import forms
from django.utils.translation import gettext_lazy as _

from games.family.forms import zone_choices


class GameNightForm(forms.Form):
    day = forms.DateField(label=_("Day"), widget=forms.DateInput({"type": "date"}, format="%Y-%m-%d"))
    at = forms.TimeField(label=_("Time"), widget=forms.TimeInput({"type": "time"}, format="%H:%M"))
    weekly = forms.BooleanField(label=_("Every week"), required=False)
    time_zone = forms.ChoiceField(
        label=_("By the clocks in"),
        choices=zone_choices,
        help_text=_("It stays at this time there, summer and winter. Everyone sees it in their own time."),
    )
