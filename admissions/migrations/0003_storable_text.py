"""SQLite took characters in what is kept about uploads that PostgreSQL cannot store, so no backup of them restored there."""

from typing import Any

from django.db import migrations

from admissions.core.text import storable


def drop_unstorable_characters(apps: Any, schema_editor: Any) -> None:
    database = schema_editor.connection.alias
    for upload in apps.get_model("admissions", "Upload").objects.using(database).iterator():
        upload.names, upload.options, upload.preview = storable([upload.names, upload.options, upload.preview])
        upload.save(using=database)
    for alias in apps.get_model("admissions", "HeaderAlias").objects.using(database):
        if alias.header != storable(alias.header):  # such a header is made of nothing but marks, so it matches none
            alias.delete(using=database)


class Migration(migrations.Migration):
    dependencies = [("admissions", "0002_accounts_and_operations")]
    operations = [migrations.RunPython(drop_unstorable_characters, migrations.RunPython.noop)]
