from django.contrib.sessions.backends.db import SessionStore

from accounts.services import emails, guests
from punkbase.tasks import task

task("accounts.send_email_confirmation")(emails.send_email_confirmation)
task("accounts.send_password_reset")(emails.send_password_reset)


@task("accounts.clean_up", every=600)
def clean_up() -> None:
    guests.clean_up_idle_guests()
    SessionStore.clear_expired()
