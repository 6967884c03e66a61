"""Waits that follow from what kind of work two tasks are, though neither names the other."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence

from paul_lint import Task

_CODE = r"""(?ix)\.(?:py|pyi|[cm]?[jt]sx?|vue|svelte|astro|go|rs|java|kts?|scala|swift|dart|rb|php
    |cs|[ch](?:pp|xx)?|cc|mm?|exs?|lua|sh|ps1|sql|proto|prisma|zig|robot)$"""
_TEST = r"(?:^|[/._-])(?i:tests?|specs?|e2e|conftest)(?:[/._-]|$)|[a-z]Tests?[./]"
_MANIFEST = r"""(?ix)(?:^|/)(?:package\.json|pyproject\.toml|requirements[\w-]*\.txt|setup\.py
    |cargo\.toml|go\.mod|gemfile|composer\.json|pom\.xml|build\.gradle(?:\.kts)?|cmakelists\.txt
    |pubspec\.yaml|mix\.exs|[^/]*\.csproj)$"""
_INSTALL = r"\b(?:npm|pnpm|yarn|bun|pip|uv|poetry|cargo|composer) (?:install|add|require) [\w@-]"
_SCHEMA = r"(?i)\.(?:sql|proto|prisma)$|(?:^|/)(?:migrations?|schemas?|types?|models?)[/.]"
_MIGRATION = r"(?i)(?:migrations?|migrate)/"
_INTERFACE = r"(?i)\.(?:[jt]sx|vue|svelte|astro)$|(?:^|[/-])(?:frontend|ui|dashboard)/"
_RECORD = r"(?i)changelog|release.notes|summary\.md$|\.log$|(?:^|/)e2e/"
_PROSE = r"(?i)\.(?:mdx?|rst|txt)$"
_NAMED_TESTS = r"(?i)\btest(?:s|y|ów)\b"
_ROUNDING_OFF = r"""(?ix)
    \b(?:wir(?:e|ing)|integrat(?:e|ion)|hook[ ]up|regression|final|e2e|end-to-end|verification)\b
  | \b(?:podłącz|zintegruj|integracj|z?weryfik|regresj|udokumentuj|uruchom)
  | ^(?:run|verify|validate|prove|document|measure)\b
"""


def is_code(path: str) -> bool:
    return re.search(_CODE, path) is not None


def by_kind(
    tasks: Sequence[Task], files: Mapping[int, Sequence[str]]
) -> Iterator[tuple[int, int, str]]:
    """A task, one that it waits for if that comes earlier, and why."""

    def having(pattern: str) -> set[int]:
        return {n for n, paths in files.items() if any(re.search(pattern, p) for p in paths)}

    def named(pattern: str) -> set[int]:
        return {task.number for task in tasks if re.search(pattern, task.name)}

    code = having(_CODE)
    beyond_prose = {n for n in files if not all(re.search(_PROSE, path) for path in files[n])}
    source = {n for n in code if any(is_code(p) and not re.search(_TEST, p) for p in files[n])}
    build = having(_MANIFEST) | {t.number for t in tasks if re.search(_INSTALL, t.text("action"))}
    screens = having(_INTERFACE) & source
    logic = {
        n for n in source if any(is_code(p) and not re.search(_INTERFACE, p) for p in files[n])
    }
    schemas = having(_SCHEMA) & source
    last = having(_RECORD) | named(_ROUNDING_OFF)
    # A task that brings the code along with its tests is taken to test that code.
    tests = code - source | {n for n in named(_NAMED_TESTS) & code if len(files[n]) == 1}
    for waiting, awaited, reason in (
        (tests, source, "its tests may cover the code of task {}"),
        (source, code - source, "its code may have to pass the tests of task {}"),
        (code | build, build, "task {} changes the build or its dependencies"),
        (build, code, "it changes the build that the code of task {} needs"),
        (code - schemas, schemas, "its code may use the schema or types of task {}"),
        (having(_MIGRATION), having(_MIGRATION), "its migration follows that of task {}"),
        (screens, logic, "its interface may call the code of task {}"),
        (last, beyond_prose | build, "it rounds off or records the work of task {}"),
    ):
        yield from ((n, other, reason.format(other)) for n in waiting for other in awaited)
