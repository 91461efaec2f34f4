from punkbase.tasks import task
from tournaments.services import progress, schedules

task("tournaments.advance")(progress.advance)
task("tournaments.sweep", every=progress.SWEEP_SECONDS)(progress.sweep)
task("tournaments.sweep_schedules", every=30)(schedules.sweep)
