from punkbase.jobs import job
from punkbase.tasks import task
from tournaments.services import leagues, progress, schedules
from tournaments.services.outages import while_the_site_is_up

task("tournaments.advance", single=True)(while_the_site_is_up(progress.advance))
job("tournaments.advance_in_turn")(while_the_site_is_up(progress.advance))
job("tournaments.draw_league")(leagues.draw)
task("tournaments.sweep", every=progress.SWEEP_SECONDS)(while_the_site_is_up(progress.sweep))
task("tournaments.sweep_schedules", every=30)(schedules.sweep)
