"""The demo players. Their names mark them for people, and a group without permissions for this code."""

import secrets
from dataclasses import dataclass
from datetime import timedelta
from itertools import count

from django.contrib.auth.models import Group
from django.db import transaction
from django.utils import timezone

from accounts.models import User

GROUP = "Demo players"
HISTORY = timedelta(weeks=12)

# Each plays like the house bot of that level.
_REGULARS = {
    "Amp": "normal",
    "Fuzz": "strong",
    "Žica": "strong",
    "Mosh": "normal",
    "Zine": "normal",
    "Čekić": "normal",
    "Vinyl": "normal",
    "Mohawk": "strong",
    "Šraf": "easy",
    "Snare": "easy",
    "Buka": "easy",
    "Encore": "normal",
}


@dataclass(frozen=True)
class Cast:
    regulars: list[User]
    retired: User
    newcomer: User
    robot: User
    levels: dict[int, str]

    @property
    def host(self) -> User:
        """Organises the tournaments and owns the bot account."""
        return self.regulars[0]


@transaction.atomic
def gather() -> Cast:
    group, _created = Group.objects.get_or_create(name=GROUP)
    regulars = [_player(group, name) for name in _REGULARS]
    others = [
        _player(group, "Cassette"),
        _player(group, "Roadie"),
        _player(group, "Robot", kind=User.Kind.BOT, owner=regulars[0]),
    ]
    levels = dict(zip((user.pk for user in regulars), _REGULARS.values(), strict=True))
    retired, newcomer, robot = others
    return Cast(regulars, retired, newcomer, robot, levels | {user.pk: "normal" for user in others})


def new_password(user: User) -> str:
    password = secrets.token_urlsafe(12)
    user.set_password(password)
    user.save(update_fields=["password"])
    return password


def _player(group: Group, word: str, **fields: object) -> User:
    """A name that a real player has, or that an admin has suspended, is passed over."""
    names = (f"{word}{number if number > 1 else ''}_demo" for number in count(1))
    while True:
        name = next(names)
        if known := User.objects.filter(username=name, groups=group, is_active=True).first():
            return known
        if not User.objects.resembling(name).exists():
            user = User.objects.create_user(name, None, date_joined=timezone.now() - HISTORY, **fields)
            user.groups.add(group)
            return user
