from lobby import quick_tables
from punkbase.tasks import task

task("lobby.sweep_quick_tables", every=3)(quick_tables.sweep)
