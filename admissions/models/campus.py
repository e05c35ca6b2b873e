from django.db import models

from admissions.models.people import User


class CampusIdentity(models.Model):
    """The campus account that a person first signed in with. An address can pass to somebody else; a subject cannot."""

    user = models.OneToOneField(User, models.CASCADE, related_name="campus_identity")
    issuer = models.TextField()
    subject = models.TextField()
    tied_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["issuer", "subject"], name="one_user_per_campus_account")]
