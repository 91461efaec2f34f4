"""`punk run`: one part of the site in this process."""

import django
from django.core.management import call_command


def main(argv: list[str]) -> int:
    django.setup()
    call_command("migrate", verbosity=0)
    return 0
