"""Measurements, run by hand; docs/figures.md gives the commands and their current results."""
