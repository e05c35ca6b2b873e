"""Seats: from applicants' chances to how many seats a list of offers fills."""
