from notifications.services import delivery, inbox
from punkbase.tasks import task

task("notifications.deliver", every=10)(delivery.deliver_due)
task("notifications.clear_old", every=3600)(inbox.clear_old)
