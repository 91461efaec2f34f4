from accounts import signals
from accounts.services.export import register_section
from notifications import notification_kinds
from notifications.services import choices, delivery, inbox
from notifications.services.push import subscriptions
from punkbase.mail import outbox


def connect() -> None:
    signals.account_closing.connect(inbox.forget)
    signals.account_closing.connect(choices.forget)
    signals.account_closing.connect(subscriptions.forget)
    signals.report_settled.connect(notification_kinds.tell_reporter)
    signals.suspension_changed.connect(notification_kinds.tell_of_suspension)
    register_section("notifications", inbox.exported)
    register_section("notification_settings", choices.of)
    register_section("push_subscriptions", subscriptions.exported)
    outbox.register(delivery.MAIL, delivery.write_mail)
