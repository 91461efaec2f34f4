from django.db import models


class Job(models.Model):
    """Work that was ordered and is not done yet."""

    name = models.CharField(max_length=60)
    # The function's arguments, as a JSON list.
    ids = models.TextField()
    owner = models.CharField(max_length=60)
    ordered_at = models.DateTimeField()
    # Its place in the owner's line. While it runs, the time after which its worker is taken for dead.
    ready_at = models.DateTimeField()
    # Set while it runs. Only the worker that set it may finish the job.
    taken_at = models.DateTimeField(null=True)
    # Runs that were started since the last one that succeeded.
    attempts = models.PositiveSmallIntegerField(default=0)
    # It was ordered again since it was last taken.
    again = models.BooleanField(default=False)

    class Meta:
        constraints = (models.UniqueConstraint(fields=["name", "ids"], name="one_job_for_the_same_work"),)

    def __str__(self) -> str:
        return f"{self.name}{self.ids}"


class Share(models.Model):
    """How many seconds of the worker an owner has had lately, as of `at`."""

    owner = models.CharField(primary_key=True, max_length=60)
    seconds = models.FloatField()
    at = models.DateTimeField()

    def __str__(self) -> str:
        return self.owner
