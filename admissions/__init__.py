"""The Django project. Imports point one way; docs/architecture.md says which."""

VERSION = "0.2.0"
