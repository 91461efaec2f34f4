"""A browser without JavaScript: it reads a page's forms, and sends one as it stands."""

import re
from copy import deepcopy
from dataclasses import dataclass, field
from html.parser import HTMLParser
from urllib.parse import urljoin

from django.test import Client


@dataclass
class Form:
    action: str
    values: dict = field(default_factory=dict)
    buttons: list = field(default_factory=list)
    source: str = ""


class Browser(Client):
    def __init__(self, user=None, **options):
        super().__init__(enforce_csrf_checks=True, **options)
        if user:
            self.force_login(user)

    def forms(self, path):
        response = self.get(path, follow=True)
        assert response.status_code == 200, path
        return forms_in(response)

    def form(self, path, having):
        """The page's first form with a field or a button named `having`, or with that action."""
        return next(
            form
            for form in self.forms(path)
            if having in (form.action, *form.values, *(name for name, _value in form.buttons))
        )

    def send(self, form, **values):
        """A value of None leaves the field out, as an unticked box is."""
        data = {name: value for name, value in (form.values | values).items() if value is not None}
        for value in data.values():
            if hasattr(value, "seek"):
                value.seek(0)
        return self.post(form.action, data)

    def twin(self):
        """This browser as it is now, to send a request that sets out before the next answer arrives."""
        twin = Browser(**self.defaults)
        twin.cookies = deepcopy(self.cookies)
        return twin


def forms_in(response):
    reader = _Reader(response.wsgi_request.get_full_path())
    reader.feed(response.text)
    return reader.forms


class _Reader(HTMLParser):
    def __init__(self, address):
        super().__init__()
        self.address, self.forms = address, []
        self.form = self.select = self.textarea = None

    def handle_starttag(self, tag, attributes):
        given = dict(attributes)
        name, value, kind = given.get("name"), given.get("value") or "", given.get("type")
        if tag == "form" and given.get("method", "").lower() == "post":
            self.form = Form(urljoin(self.address, given.get("action") or ""))
            self.forms.append(self.form)
        elif self.form is None or "disabled" in given:
            return
        elif tag == "button" or kind == "submit":
            self.form.buttons.append((name, value))
            if len(self.form.buttons) == 1:
                self.form.action = given.get("formaction", self.form.action)
        elif tag == "option" and self.select:
            select, multiple = self.select
            if multiple and "selected" in given:
                self.form.values.setdefault(select, []).append(value)
            elif not multiple and ("selected" in given or select not in self.form.values):
                self.form.values[select] = value
        elif tag == "select":
            self.select = (name, "multiple" in given)
        elif tag == "textarea":
            self.textarea, self.form.values[name] = name, ""
        elif tag == "input" and name and kind != "file":
            if kind not in ("checkbox", "radio"):
                self.form.values[name] = value
            elif "checked" in given:
                self.form.values[name] = value or "on"

    def handle_data(self, data):
        if self.textarea:
            self.form.values[self.textarea] += re.sub(r"\r?\n", "\r\n", data.removeprefix("\n"))

    def handle_comment(self, data):
        if self.form and data.startswith("form:"):
            self.form.source = data.removeprefix("form:")

    def handle_endtag(self, tag):
        if tag in ("form", "select", "textarea"):
            setattr(self, tag, None)
