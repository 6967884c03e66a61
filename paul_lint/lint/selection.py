"""Which rules run on a plan, and how severe their findings are."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from paul_lint.errors import UsageError, did_you_mean
from paul_lint.lint.notices import ALWAYS_ON, NOTICES
from paul_lint.paths import covers

if TYPE_CHECKING:
    from paul_lint.lint.rule import Finding, Rule, Severity
    from paul_lint.project import Project

Keys = tuple[str | int, ...]
LEVELS = ("error", "warning", "info", "off")


class Layer(NamedTuple):
    """One set of choices, for every plan or for those under `paths`. Later layers win."""

    select: Sequence[str] = ()
    ignore: Sequence[str] = ()
    severity: Mapping[str, str] = {}
    paths: Sequence[str] = ()
    setting: Keys = ()
    """Where it stands in the configuration; nothing for the command line."""


class Choice(NamedTuple):
    """A rule that is to run."""

    rule: Rule
    severity: Severity | None
    """What the user set, which replaces the rule's and the finding's own."""
    shown: tuple[Severity, ...]

    def severity_of(self, finding: Finding) -> Severity:
        return self.severity or finding.severity or self.rule.severity


def registered_rules(project: Project) -> dict[str, Rule]:
    rules: dict[str, Rule] = {}
    for group in (*project.hook.paul_rules(project=project), NOTICES):
        for rule in group:
            if rule.name in rules:
                raise UsageError(f"Two rules are named '{rule.name}'. Rename one of them.")
            rules[rule.name] = rule
    return rules


def unknown_rule(name: str, known: Iterable[str]) -> str:
    advice = did_you_mean(name, known) or " `paul-lint rules` lists them."
    return f"There is no rule '{name}'.{advice}"


def is_under(project: Project, plan: Path, patterns: Sequence[str]) -> bool:
    """Whether one of `patterns`, which start at the project's root, covers the plan."""
    if not patterns:
        return False
    absolute = Path(os.path.abspath(plan))
    # A plan that is a link answers to its own name, and to its target's.
    spellings = {project.key(absolute), f"{project.key(absolute.parent)}/{absolute.name}"}
    return any(
        covers(pattern.replace("\\", "/").removeprefix("./"), path)
        for pattern in patterns
        for path in spellings
    )


class Selection:
    """The configuration's layers and then the command line's, checked against the rules."""

    def __init__(self, project: Project, layers: Sequence[Layer] = (), info: bool = False) -> None:
        settings = project.config.get("lint", {})
        self.project = project
        self.rules = registered_rules(project)
        self.info = info or settings.get("info", False)
        self.layers = [self._resolved(layer) for layer in (*_configured(settings), *layers)]
        self._choices: dict[tuple[bool, ...], Mapping[str, Choice]] = {}

    @property
    def is_complete(self) -> bool:
        """False when a plugin is off, so that an unknown name may be one of its rules."""
        plugins = self.project.plugins
        disabled = self.project.config.get("plugins", {}).get("disable", ())
        return not (plugins.off or any(hasattr(plugins.loaded[n], "paul_rules") for n in disabled))

    def choose(self, plan: Path | None) -> Mapping[str, Choice]:
        """By name, blocking rules first. With no plan, layers for some paths are left out."""
        applies = tuple(
            not layer.paths or (plan is not None and is_under(self.project, plan, layer.paths))
            for layer in self.layers
        )
        if applies not in self._choices:
            layers = [layer for layer, on in zip(self.layers, applies, strict=True) if on]
            rules = sorted(self.rules.values(), key=lambda rule: not rule.blocking)
            choices = (self._choice(rule, layers) for rule in rules)
            self._choices[applies] = {choice.rule.name: choice for choice in choices if choice}
        return self._choices[applies]

    def _choice(self, rule: Rule, layers: Sequence[Layer]) -> Choice | None:
        selected, ignored, info = True, False, self.info
        severity: Any = None
        for layer in layers:
            if layer.select:
                selected = rule.name in layer.select
                ignored = ignored and not selected
                info = info or selected
            if layer.severity.get(rule.name, "off") != "off":
                severity, ignored = layer.severity[rule.name], False
            if rule.name in layer.ignore or layer.severity.get(rule.name) == "off":
                ignored = True
        if rule.name in ALWAYS_ON:
            return Choice(rule, None, ("error",))
        if ignored or (not info and (severity or rule.severity) == "info"):
            return None
        if selected:
            shown: Any = ("error", "warning", "info") if info else ("error", "warning")
            return Choice(rule, severity, shown)
        # The selected rules would pass a plan that cannot be read.
        return Choice(rule, severity, ("error",)) if rule.blocking else None

    def _resolved(self, layer: Layer) -> Layer:
        """`layer` with each pattern replaced by the names that it matches."""

        def names(key: str, patterns: Sequence[str]) -> list[str]:
            found = (self._matching(p, layer, (key, index)) for index, p in enumerate(patterns))
            return [name for matches in found for name in matches]

        return layer._replace(
            select=names("select", layer.select),
            ignore=names("ignore", layer.ignore),
            severity={
                name: level
                for pattern, level in layer.severity.items()
                for name in self._matching(pattern, layer, ("severity", pattern))
            },
        )

    def _matching(self, pattern: str, layer: Layer, keys: Keys) -> list[str]:
        from fnmatch import fnmatchcase

        wanted = pattern.strip().lower()
        if wanted in self.rules:
            return [wanted]
        if matches := [name for name in self.rules if fnmatchcase(name.lower(), wanted)]:
            return matches
        message = unknown_rule(pattern, self.rules)
        if not layer.setting:
            raise UsageError(message)
        if not self.is_complete and keys[0] != "select":
            return []
        from paul_lint.config import config_error

        raise config_error(self.project, (*layer.setting, *keys), message)


def _configured(settings: Mapping[str, Any]) -> list[Layer]:
    places: list[tuple[Keys, Mapping[str, Any]]] = [(("lint",), settings)]
    places += [(("lint", "overrides", n), o) for n, o in enumerate(settings.get("overrides", ()))]
    return [
        Layer(**{key: value for key, value in place.items() if key in Layer._fields}, setting=keys)
        for keys, place in places
    ]
