"""A question as text: the evidence, the choices, and the command that answers it."""

import shlex
from collections.abc import Iterator, Mapping
from typing import Any

from paul_lint import one_line


def shown(question: Mapping[str, Any]) -> Iterator[str]:
    yield ""
    yield one_line(question["title"], 500)
    for detail in question["details"]:
        yield from (f"  {line}".rstrip() for line in detail.splitlines())
    yield "Answers:"
    for choice in filter(None, [*question["choices"], question["free_text"]]):
        yield f"  {one_line(choice['answer'], 80)}: {one_line(choice['effect'], 300)}"


def waiting(question: Mapping[str, Any], plan_path: str) -> Iterator[str]:
    command = f"paul-lint apply {shlex.quote(plan_path)}"
    if question["kind"] == "inline":
        yield from ("", one_line(question["title"]), "", *question["details"], "")
        yield f"When it is done, have it evaluated: {command}"
        return
    yield from shown(question)
    if question["unanswered"]:
        wait = ", or add --wait to sleep until then" if question["until"] else ""
        yield f"Waiting. Go on later with: {command}{wait}"
    else:
        # A checkpoint has one word that continues. Anywhere else, naming one would be advice.
        answer = "approved" if question["kind"] == "checkpoint:human-verify" else "ANSWER"
        yield f"Waiting for the person: {command} --answer {answer}"
