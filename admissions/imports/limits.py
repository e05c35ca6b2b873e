"""Limits that keep an import within bounded memory; a national first-stage list has 173,000 rows and 9 MB."""

MB = 2**20
UPLOAD_BYTES = 200 * MB
UNPACKED_BYTES = 400 * MB
ROWS = 3_000_000
CELLS = 40_000_000
COLUMNS = 500
CHOICES = 100
TEXT = 200
