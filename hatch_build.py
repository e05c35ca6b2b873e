"""Compiles the translations into the wheel."""

from typing import Any

from babel.messages.frontend import CommandLineInterface
from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class Translations(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        CommandLineInterface().run(["pybabel", "-q", "compile", "-D", "django", "-d", f"{self.root}/admissions/locale"])
