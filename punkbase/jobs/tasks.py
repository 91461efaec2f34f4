from punkbase.jobs import runner
from punkbase.tasks import task

task("jobs.run_next", queue="analysis", every=2, single=True)(runner.run_next)
task("jobs.forget_idle_owners", every=3600)(runner.forget_idle_owners)
