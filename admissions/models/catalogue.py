from django.db import models
from django.utils.translation import gettext_lazy as _

from admissions.models.base import one_of


class Source(models.TextChoices):
    CATALOGUE = "catalogue", _("From the catalogue")
    INFERRED = "inferred", _("Inferred")
    UNKNOWN = "unknown", _("Unknown")
    CORRECTED = "corrected", _("Set by hand")


class Institution(models.Model):
    name = models.TextField()
    key = models.TextField(unique=True)
    ours = models.BooleanField(default=False)
    successor = models.ForeignKey("self", models.SET_NULL, null=True, blank=True, related_name="predecessors")

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["ours"], condition=models.Q(ours=True), name="one_own_institution"),
            models.CheckConstraint(condition=~models.Q(successor=models.F("id")), name="successor_is_another"),
        ]

    def __str__(self) -> str:
        return self.name


class Department(models.Model):
    """Anything that has its own list of applicants: a department, or a track of its `parent`.

    The six traits are derived by `catalogue.traits.resolve` from `corrected` (set by hand), `given` (by a catalogue
    file) and similar names. Both map a trait's name to its value.
    """

    class Sector(models.TextChoices):
        PUBLIC = "public", _("Public")
        PRIVATE = "private", _("Private")

    class Kind(models.TextChoices):
        GENERAL = "general", _("General")
        VOCATIONAL = "vocational", _("Vocational")

    institution = models.ForeignKey(Institution, models.PROTECT, related_name="departments")
    name = models.TextField()
    key = models.TextField()
    parent = models.ForeignKey("self", models.SET_NULL, null=True, blank=True, related_name="tracks")
    college = models.TextField(_("College"), blank=True)
    domain = models.TextField(_("Domain"), blank=True)
    subdomain = models.TextField(_("Subdomain"), blank=True)
    city = models.TextField(_("City or county"), blank=True)
    sector = models.TextField(_("Sector"), choices=Sector, blank=True)
    kind = models.TextField(_("Kind"), choices=Kind, blank=True)
    given = models.JSONField(default=dict, blank=True)
    corrected = models.JSONField(default=dict, blank=True)
    source = models.TextField(choices=Source, default=Source.UNKNOWN)
    similar_to = models.TextField(blank=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["institution", "key"], name="one_department_per_name"),
            one_of("source", Source, "department_source"),
        ]

    def __str__(self) -> str:
        return self.name


class DepartmentCode(models.Model):
    """The admissions committee's 校系代碼 in one year, with the names that a file gave it. Most are of no Department."""

    year = models.PositiveSmallIntegerField()
    code = models.TextField()
    institution = models.TextField()
    department = models.TextField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["year", "code"], name="one_department_per_code")]


class Link(models.Model):
    """A rename, or one strand of a split or merger: `later` inherits the history of `earlier`."""

    earlier = models.ForeignKey(Department, models.CASCADE, related_name="later_links")
    later = models.ForeignKey(Department, models.CASCADE, related_name="earlier_links")

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["earlier", "later"], name="one_link_per_pair"),
            models.CheckConstraint(condition=~models.Q(earlier=models.F("later")), name="link_joins_two"),
        ]


class Place(models.Model):
    """An exam location as files give it, and the county that it stands for."""

    name = models.TextField(unique=True)
    county = models.TextField(_("City or county"))
    source = models.TextField(choices=Source)
