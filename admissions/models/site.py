from django.db import models


class Site(models.Model):
    """The single row of university-wide state.

    `revision` counts every change to the data, and other rows record the revision at which they last changed.
    Whoever changes or snapshots the data locks this row first.
    """

    revision = models.PositiveIntegerField(default=0)
    catalogue_revision = models.PositiveIntegerField(default=0)
    merit_first = models.BooleanField(default=False)
    setup_token = models.TextField(blank=True)  # of the link that creates the first admin, until there is one

    class Meta:
        constraints = [models.CheckConstraint(condition=models.Q(id=1), name="one_site")]

    @classmethod
    def get(cls) -> Site:
        return cls.objects.filter(id=1).first() or cls(id=1)

    @classmethod
    def lock(cls) -> Site:
        return cls.objects.select_for_update().get_or_create(id=1)[0]

    @classmethod
    def advance(cls, catalogue: bool = False) -> int:
        site = cls.lock()
        site.revision += 1
        if catalogue:
            site.catalogue_revision = site.revision
        site.save()
        return site.revision


class Memo(models.Model):
    """A derived result, valid while its `stamp` matches; see `storage.memos`. Deleting one loses nothing."""

    key = models.TextField()
    part = models.TextField(blank=True)
    stamp = models.TextField()
    value = models.JSONField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["key", "part"], name="one_memo_per_part")]
