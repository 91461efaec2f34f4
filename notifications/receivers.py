from accounts import signals
from accounts.services.export import register_section
from notifications.services import delivery, inbox
from punkbase.mail import outbox


def connect() -> None:
    signals.account_closing.connect(inbox.forget)
    register_section("notifications", inbox.exported)
    outbox.register(delivery.MAIL, delivery.write_mail)
