from coach.services import analyses
from punkbase.tasks import task


@task("coach.analyse", queue="analysis")
def analyse(table_id: str) -> None:
    analyses.analyse(table_id)


@task("coach.sweep", every=10)
def sweep() -> None:
    analyses.sweep()
