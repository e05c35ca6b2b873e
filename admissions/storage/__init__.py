"""Ways into the database beside the ORM: whole frames at once, and results that are remembered."""
