"""Seats: committees' plans, and forecasts for a list of offers."""
