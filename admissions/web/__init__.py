"""Thin views: check access, call a report or an action, render."""
