"""Guests: accounts made in one click, which live in a browser's session."""

import secrets

from django.contrib.auth import login
from django.db import IntegrityError, transaction
from django.http import HttpRequest

from accounts.models import User


def start_guest(request: HttpRequest) -> User:
    """Sign the visitor in as a new guest. Someone already signed in stays who they are."""
    if isinstance(request.user, User):
        return request.user
    guest = _create_guest()
    login(request, guest)
    return guest


def _create_guest() -> User:
    digits = 4
    while True:
        number = 10 ** (digits - 1) + secrets.randbelow(9 * 10 ** (digits - 1))
        try:
            with transaction.atomic():
                return User.objects.create_user(f"Guest-{number}", kind=User.Kind.GUEST)
        except IntegrityError:
            digits += 1
