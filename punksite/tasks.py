from punkbase.jobs import job
from punkbase.tasks import task
from punksite import backups

task("site.order_backup", every=300)(backups.order_if_due)
job("site.back_up")(backups.back_up)
