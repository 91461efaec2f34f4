from games.services import clocks, endings, house, presence, reminders, tables, variants
from punkbase.jobs import job
from punkbase.tasks import task

task("games.move_bots", queue="live")(house.move_bots_or_queue)
task("games.sweep_clocks", queue="live", every=1)(clocks.sweep)
job("games.move_bots_in_turn")(house.move_bots)
job("games.play_out")(house.play_slice)
task("games.deliver_ending")(endings.deliver)
task("games.deliver_missed_endings", every=5)(endings.deliver_missed)
task("games.expire_tables", every=30)(tables.expire_unfilled)
task("games.find_absent_players", every=presence.CHECK_SECONDS)(presence.sweep)
task("games.remind", every=60)(reminders.remind)
task("games.remind_by_push", every=5)(reminders.remind_by_push)
task("games.try_variant", queue="analysis")(variants.run_trial)
task("games.resume_trials", every=60)(variants.resume_lost_trials)
