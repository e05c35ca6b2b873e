"""Whether the data has changed under a run."""

from admissions.models import Run, Site, Year


class Revisions:
    """When the catalogue and each year last changed. Read once, it answers for any number of runs."""

    def __init__(self) -> None:
        self.catalogue = Site.get().catalogue_revision
        self.years = list(Year.objects.all())

    def changed_since_snapshot(self, run: Run) -> bool:
        """Whether anything has changed that could move the run's scores. Its own year's outcomes cannot."""
        of_earlier_years = [year.revision for year in self.years if year.year < run.year]
        of_own_year = [year.input_revision for year in self.years if year.year == run.year]
        return max([self.catalogue, *of_earlier_years, *of_own_year]) > run.revision

    def is_stale(self, run: Run) -> bool:
        return run.state == Run.State.FINISHED and self.changed_since_snapshot(run)


def is_stale(run: Run) -> bool:
    return Revisions().is_stale(run)
