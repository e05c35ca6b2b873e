"""A JSON column that holds a typed result."""

from typing import TYPE_CHECKING, Any

from django.db import models

from admissions.core import formats
from admissions.core.text import storable

NOTHING_YET = "{}"


class ResultField[Result](models.JSONField):
    """Holds a result of one `shape`. An `optional` one is None until there is one, and is then stored as `{}`.

    One that `quotes_files` may have been given any character, and loses those that cannot be stored.
    """

    def __init__(self, shape: Any, optional: bool = False, quotes_files: bool = False, **options: Any) -> None:
        self.shape = shape
        self.optional = optional
        self.quotes_files = quotes_files
        super().__init__(**options)

    def clone(self) -> Any:
        """Migrations see plain JSON, since they must keep working when the shapes change."""
        _name, _path, arguments, options = self.deconstruct()
        return models.JSONField(*arguments, **options)

    def get_default(self) -> Any:
        return None if self.optional or not self.has_default() else formats.from_plain({}, self.shape)

    def from_db_value(self, value: str | None, expression: Any, connection: Any) -> Any:
        if value is None or (self.optional and value == NOTHING_YET):
            return None
        return formats.from_stored_json(value, self.shape)

    def get_db_prep_save(self, value: Any, connection: Any) -> Any:
        if value is not None:
            value = formats.to_stored(value)
        elif self.optional:
            value = {}
        return super().get_db_prep_save(storable(value) if self.quotes_files else value, connection)

    if TYPE_CHECKING:

        def __get__(self, instance: Any, owner: Any) -> Result: ...  # type: ignore[override]

        def __set__(self, instance: Any, value: Result) -> None: ...  # type: ignore[override]
