"""From the database to `modeling` and back."""
