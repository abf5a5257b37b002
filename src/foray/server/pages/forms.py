"""What all forms share."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django import forms
from django.contrib.auth.password_validation import validate_password
from django.http import HttpRequest

from foray.server.refusals import RefusedError

MAX_REAL_NAME = 200


class Form(forms.Form):
    """A form that is bound if the request is a POST. With an `action`, the POST must come from its own button."""

    action = ""

    def __init__(self, request: HttpRequest, **initial: Any) -> None:
        is_sent = request.method == "POST" and request.POST.get("action", "") == self.action
        data, files = (request.POST, request.FILES) if is_sent else (None, None)
        super().__init__(data, files, initial=initial, label_suffix="")
        self._status = 400

    @property
    def status(self) -> int:
        """The status of a page that shows this form."""
        return self._status if self.errors else 200

    @contextmanager
    def showing_refusal(self, field: str | None = None) -> Iterator[None]:
        """Put a refusal from the block among the errors, so that what was typed is not lost."""
        try:
            yield
        except RefusedError as error:
            self.add_error(field, str(error))
            self._status = error.status


class EditingForm(Form):
    """A form about something that may change while it is open, as in another tab. It must not undo that."""

    def __init__(self, request: HttpRequest, **initial: Any) -> None:
        super().__init__(request, **initial)
        for name, field in self.fields.items():
            field.show_hidden_initial = not self.is_bound or self.add_initial_prefix(name) in self.data

    @property
    def changes(self) -> dict[str, Any]:
        """The values that differ from those which the page showed."""
        return {name: self.cleaned_data[name] for name in self.changed_data}


def password_field(label: str, *, is_new: bool) -> forms.CharField:
    return forms.CharField(
        label=label,
        strip=False,
        max_length=1000,
        widget=forms.PasswordInput({"autocomplete": "new-password" if is_new else "current-password"}),
        validators=[validate_password] if is_new else [],
        help_text="At least 8 characters." if is_new else "",
    )
