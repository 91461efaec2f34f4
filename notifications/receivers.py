from accounts import signals
from accounts.services.export import register_section
from notifications.services import inbox


def connect() -> None:
    signals.account_closing.connect(inbox.forget)
    register_section("notifications", inbox.exported)
