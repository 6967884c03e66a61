"""Asks the person, when there is one at a terminal."""

import sys
from dataclasses import asdict

from paul_lint import Question
from paul_lint_console.question import shown


def ask(question: Question) -> str | None:
    # With output piped, a program is reading, and nobody may see the question.
    if not (sys.stdin and sys.stdin.isatty() and sys.stdout.isatty()):
        return None
    from rich.console import Console

    from paul_lint_console.live import styled

    Console(stderr=True).print(styled("\n".join(shown(asdict(question)))))
    while True:
        print("> ", end="", file=sys.stderr, flush=True)
        answer = sys.stdin.readline()
        if not answer:
            return None
        if question.choice(answer):
            return answer.strip()
        print(f"Answer with {', '.join(c.answer for c in question.choices)}.", file=sys.stderr)
