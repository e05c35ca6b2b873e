from django.db import models


def one_of(field: str, choices: type[models.Choices], name: str, blank: bool = False) -> models.CheckConstraint:
    """Django checks `choices` only in forms; this makes the database check them."""
    values = [*choices.values, *([""] if blank else [])]
    return models.CheckConstraint(condition=models.Q(**{f"{field}__in": values}), name=name)
