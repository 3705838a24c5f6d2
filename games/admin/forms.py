from typing import Any

from django import forms
from django.db.models import QuerySet
from django.utils.translation import gettext_lazy as _

from accounts.models import User


class AccountField(forms.ModelChoiceField[User]):
    def label_from_instance(self, obj: User) -> str:
        return obj.name if obj.name == obj.username else f"{obj.name} ({obj.username})"


class ChooseAccountForm(forms.Form):
    def __init__(self, data: Any, *, among: QuerySet[User]) -> None:
        super().__init__(data)
        self.fields["account"] = AccountField(
            among.filter(is_active=True).order_by("username_key"),
            label=_("Account"),
            empty_label=_("Choose…"),
        )
