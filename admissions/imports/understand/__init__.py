"""The second stage: sheets of text cells become records of choices, placements, quotas and programmes."""
