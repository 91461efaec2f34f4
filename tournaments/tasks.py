from punkbase.jobs import job
from punkbase.tasks import task
from tournaments.services import leagues, progress, schedules

task("tournaments.advance", single=True)(progress.advance)
job("tournaments.advance_in_turn")(progress.advance)
job("tournaments.draw_league")(leagues.draw)
task("tournaments.sweep", every=progress.SWEEP_SECONDS)(progress.sweep)
task("tournaments.sweep_schedules", every=30)(schedules.sweep)
