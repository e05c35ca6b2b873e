"""The Django project. Imports point one way; docs/architecture.md draws it."""

VERSION = "0.1.0"
