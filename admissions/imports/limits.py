"""Limits that keep an import within bounded memory; a national first-stage list has 173,000 rows and 9 MB."""

MB = 2**20
UPLOAD_BYTES = 200 * MB
UNPACKED_BYTES = 400 * MB  # of one file
ROWS = 3_000_000  # in one upload
CELLS = 40_000_000  # in the recognised columns of one sheet
COLUMNS = 500  # in one sheet
HEADER_ROWS = 30  # at the top of a sheet, among which its header is looked for
CHOICES = 100  # of one applicant
TEXT = 200  # characters in a name
