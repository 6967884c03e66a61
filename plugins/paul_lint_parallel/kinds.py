"""Waits that follow from what kind of files two tasks have, whatever their text says."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence

_CODE = r"""(?ix)\.(?:py|pyi|[cm]?[jt]sx?|vue|svelte|astro|go|rs|java|kts?|scala|swift|dart|rb|php
    |cs|[ch](?:pp|xx)?|cc|mm?|exs?|lua|sh|ps1|sql|proto|zig)$"""
_TEST = r"(?:^|[/._-])(?i:tests?|specs?|e2e|conftest)(?:[/._-]|$)|[a-z]Tests?[./]"
_MANIFEST = r"""(?ix)(?:^|/)(?:package\.json|pyproject\.toml|requirements[\w-]*\.txt|setup\.py
    |cargo\.toml|go\.mod|gemfile|composer\.json|pom\.xml|build\.gradle(?:\.kts)?|cmakelists\.txt
    |pubspec\.yaml|mix\.exs|[^/]*\.csproj)$"""


def is_code(path: str) -> bool:
    return re.search(_CODE, path) is not None


def by_kind(files: Mapping[int, Sequence[str]]) -> Iterator[tuple[int, int, str]]:
    """The later task, the earlier one, and why the later one waits."""
    code = {n: [path for path in paths if is_code(path)] for n, paths in files.items()}
    coding = {n for n, paths in code.items() if paths}
    testing = {n for n in coding if all(re.search(_TEST, path) for path in code[n])}
    for tests in sorted(testing):
        for source in sorted(coding - testing):
            yield tests, source, f"its tests may cover the code of task {source}"
            yield source, tests, f"its code may have to pass the tests of task {tests}"
    for number, paths in files.items():
        if manifest := next((path for path in paths if re.search(_MANIFEST, path)), None):
            for later in sorted(coding):
                yield later, number, f"its code is built with {manifest} of task {number}"
