"""Each table's columns, declared once with their label, their cell on the page and their value in a download."""
