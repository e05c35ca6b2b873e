"""Departments as things with an identity: their names, their traits and their links across years."""
