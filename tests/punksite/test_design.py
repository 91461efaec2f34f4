"""The shared templates and the colour tokens."""

import itertools
import re
from pathlib import Path

import pytest
from django import forms
from django.contrib.staticfiles import finders
from django.template.loader import render_to_string
from django.test import Client


@pytest.mark.parametrize("name", ["400", "403", "403_csrf", "404", "500"])
def test_error_pages_need_no_request_or_database(name):
    assert f'<p class="error-status">{name[:3]}</p>' in render_to_string(f"{name}.html")


def test_the_outage_page_does_not_ask_who_is_signed_in(rf):
    class Unreachable:
        @property
        def is_authenticated(self):
            pytest.fail("the page asked for the user")

    request = rf.get("/")
    request.user = Unreachable()
    page = render_to_string("error.html", {"status": 503, "detail": "<down>"}, request)
    assert "&lt;down&gt;" in page


@pytest.mark.django_db
def test_a_stale_form_gets_our_own_page():
    response = Client(enforce_csrf_checks=True).post("/tables/abcdefghij/")
    assert response.status_code == 403
    assert "That form went stale" in response.text


@pytest.mark.parametrize(
    ("context", "face", "label"),
    [
        ({"rank": 1}, "A", "Ace"),
        ({"rank": 10, "state": "struck"}, "10", "10, struck out"),
        ({"rank": 13, "state": "winner"}, "K", "King, wins"),
    ],
)
def test_a_card_has_a_face_and_a_spoken_name(context, face, label):
    card = render_to_string("partials/card.html", context)
    assert f"<b>{face}</b>" in card
    assert f'aria-label="{label}"' in card


def test_every_description_that_a_field_points_at_exists():
    class Form(forms.Form):
        name = forms.CharField(help_text="Yours")
        agreed = forms.BooleanField(help_text="Please")
        size = forms.ChoiceField(choices=[(3, 3)], widget=forms.RadioSelect, help_text="Seats")

    html = render_to_string("partials/form.html", {"form": Form({})})
    wanted = set(" ".join(re.findall(r'aria-describedby="([^"]+)"', html)).split())
    assert len(wanted) == 6
    assert wanted <= set(re.findall(r' id="([^"]+)"', html))


def luminance(colour):
    channels = [value / 255 for value in bytes.fromhex(colour)]
    red, green, blue = (c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in channels)
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_text_colours_have_aa_contrast(theme):
    css = Path(finders.find("site/css/base.css")).read_text()
    if theme == "light":
        css = css.partition('[data-theme="dark"]')[0]
    tokens = dict(re.findall(r"--(\w+): #([0-9a-f]{6});", css))
    pairs = [
        *itertools.product(
            ["ink", "muted", "accent", "good", "bad"], ["paper", "panel", "sunken", "highlight"]
        ),
        *itertools.product(["black"], ["pink", "yellow", "white"]),
    ]
    for pair in pairs:
        darker, lighter = sorted(luminance(tokens[name]) for name in pair)
        assert (lighter + 0.05) / (darker + 0.05) >= 4.5, pair
