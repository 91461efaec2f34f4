from notifications.services import inbox
from punkbase.tasks import task

task("notifications.clear_old", every=3600)(inbox.clear_old)
