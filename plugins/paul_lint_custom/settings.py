"""Checks what the schema cannot, and makes the executors."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from paul_lint import INLINE, PERSON, Executor, Project, config_error, did_you_mean
from paul_lint_custom.executor import PLACEHOLDER, Configured

_RESERVED = ("off", "auto", "parallel", INLINE, PERSON)
_PLACEHOLDERS = {
    "argv": ("prompt", "prompt-file", "root"),
    "review-argv": ("prompt", "prompt-file", "root", "schema", "schema-file"),
    "outside-argv": ("folder",),
}
_ANY_PLACEHOLDER = r"(?<!\$)\{(?:prompt|prompt-file|root|schema|schema-file|folder)\}"

Problem = tuple[Sequence[str | int], str]


def configured_executors(project: Project) -> list[Executor]:
    executors: dict[str, Executor] = {}
    for name, settings in project.config["executors"].items():
        for keys, message in _problems(name, settings, taken=(*_RESERVED, *executors)):
            raise config_error(project, ["executors", name, *keys], message)
        executors[name.lower()] = Configured(name.lower(), settings, project.root)
    return list(executors.values())


def _problems(name: str, settings: Mapping[str, Any], taken: Sequence[str]) -> Iterator[Problem]:
    if not re.fullmatch(r"\w[\w.-]*", name):
        yield [], f"An executor's name is one word, and '{name}' is not."
    if name.lower() in taken:
        yield [], f"The name '{name}' already has a meaning. Choose another."
    for key, allowed in _PLACEHOLDERS.items():
        for index, word in enumerate(settings.get(key, ())):
            if problem := _misuse(word, allowed, is_program=index == 0 and key != "outside-argv"):
                yield [key, index], problem
    if "review-env" in settings and "review-argv" not in settings:
        yield ["review-env"], "'review-env' has no effect without 'review-argv'."
    for kind, signs in settings.get("failures", {}).items():
        if "output" in signs and re.search(signs["output"], ""):
            yield ["failures", kind, "output"], "This pattern matches any output. Narrow it."


def _misuse(word: str, allowed: Sequence[str], is_program: bool) -> str | None:
    match = re.fullmatch(PLACEHOLDER, word)
    if is_program and (match or not word.strip()):
        return "The first item must be the program."
    if match and match[2] not in allowed:
        advice = did_you_mean(match[2], allowed) or f" These are: {', '.join(allowed)}."
        return f"There is no placeholder {{{match[2]}}} here.{advice}"
    if not match and (inside := re.search(_ANY_PLACEHOLDER, word)):
        return (
            f"{inside[0]} must be a whole argument, or follow --option=. "
            "Inside a longer one, a shell could run it as code."
        )
    return None
