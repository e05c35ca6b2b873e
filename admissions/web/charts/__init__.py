"""Plotly figures. Plotly reads markup in text, so users' text goes through `style.safe`."""
