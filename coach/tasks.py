from coach.services import analyses
from punkbase.jobs import job
from punkbase.tasks import task


@job("coach.analyse")
def analyse(table_id: str) -> None:
    analyses.analyse(table_id)


@task("coach.sweep", every=10)
def sweep() -> None:
    analyses.sweep()
