from notifications.services import delivery, inbox
from notifications.services.push import queue, subscriptions
from punkbase.tasks import task

task("notifications.deliver", every=10)(delivery.deliver_due)
task("notifications.clear_old", every=3600)(inbox.clear_old)
task("notifications.push", every=2)(queue.send_due)
task("notifications.clear_subscriptions", every=3600)(subscriptions.clear_ended)
