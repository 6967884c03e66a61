"""Comments in a plan that silence findings: `paul-lint: ignore RULE` and `ignore-file RULE`."""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Collection, Iterator
from itertools import islice
from typing import NamedTuple

from paul_lint.errors import did_you_mean
from paul_lint.lint.rule import Finding, Fix
from paul_lint.lint.selection import unknown_rule
from paul_lint.plan.code import with_line_feeds
from paul_lint.plan.model import Boundary, Field, Plan, Span, Task, Text

VERBS = ("ignore", "ignore-file")
MAX_COMMENTS = 1000
_PREFIX = r"\s*(?i:paul-lint)\s*:\s*"


class Comment(NamedTuple):
    span: Span
    """With its delimiters."""
    verb: str
    rules: tuple[str, ...]


class Suppressions:
    """The suppressions of one plan, and which of them were needed."""

    def __init__(self, plan: Plan) -> None:
        self.comments = sorted(islice(_comments(plan), MAX_COMMENTS))
        self.text = with_line_feeds(plan.text) if self.comments else ""
        self._used: set[tuple[Span, str]] = set()
        self._by_rule: dict[str, list[tuple[Span, Comment]]] = defaultdict(list)
        for comment, scope in self._scopes(_blocks(plan)) if self.comments else ():
            for name in comment.rules:
                self._by_rule[name].append((scope, comment))

    def silences(self, rule: str, finding: Finding) -> bool:
        for scope, comment in self._by_rule.get(rule, ()):
            if scope.start <= finding.span.start <= scope.end:
                self._used.add((comment.span, rule))
                return True
        return False

    def invalid(self, known: Collection[str] | None) -> Iterator[Finding]:
        """`known` is every rule's name, or None when some rules are not loaded."""
        for span, verb, rules in self.comments:
            if verb not in VERBS:
                advice = did_you_mean(verb, VERBS) or " Write 'ignore RULE' or 'ignore-file RULE'."
                yield Finding(span, f"'{verb}' is not a suppression.{advice}")
            elif not rules:
                yield Finding(span, f"'{verb}' names no rule. Add the rule's name after it.")
            elif known is not None and (unknown := [name for name in rules if name not in known]):
                advice = " Put ' -- ' before a reason." if len(unknown) > 1 else ""
                yield Finding(span, unknown_rule(unknown[0], known) + advice)

    def unused(self, judged: Collection[str]) -> Iterator[Finding]:
        """`judged` are the rules that ran to their end."""
        for span, verb, rules in self.comments:
            idle = [name for name in rules if name in judged and (span, name) not in self._used]
            if verb in VERBS and idle:
                names = ", ".join(f"'{name}'" for name in idle)
                fix = self._removal(span) if len(idle) == len(rules) else None
                yield Finding(span, f"There is no {names} finding to silence here. Remove it.", fix)

    def _removal(self, comment: Span) -> Fix:
        line = _lines_of(self.text, comment)
        before, after = self.text[line.start : comment.start], self.text[comment.end : line.end]
        if not before.strip() and not after.strip():
            cut = Span(line.start, min(line.end + 1, len(self.text)))
        elif not after.strip():
            cut = Span(line.start + len(before.rstrip()), comment.end)
        else:
            cut = comment
        # It may only be misplaced, and its reason would be lost.
        return Fix("Remove the suppression", ((cut, ""),), safe=False)

    def _scopes(self, blocks: list[Span]) -> Iterator[tuple[Comment, Span]]:
        """From the last comment up, so that one on a line of its own can pass over the next."""
        targets: dict[int, Span] = {}
        for comment in reversed(self.comments):
            line = _lines_of(self.text, comment.span)
            following = _next_text(self.text, comment.span.end)
            if self.text[line.start : comment.span.start].strip():
                scope = _widened(self.text, line, blocks)
            elif following in targets:
                scope = Span(line.start, targets[following].end)
            else:
                target = _lines_of(self.text, Span(following, following))
                scope = Span(line.start, _widened(self.text, target, blocks).end)
            targets[comment.span.start] = scope
            if comment.verb in VERBS:
                yield comment, scope if comment.verb == "ignore" else Span(0, len(self.text))


def _comments(plan: Plan) -> Iterator[Comment]:
    text = plan.text
    for body, span in plan.comments:
        if "paul-lint" in body[:20].lower() and (prefix := re.match(_PREFIX, body)):
            start = text.rfind("<!--", 0, span.start + len("<!--"))
            end = text.find("-->", span.end - len("-->")) + len("-->")
            yield _comment(Span(start, max(end, span.end)), body[prefix.end() :])
    if plan.frontmatter_span.start > len("---\r\n"):
        above = re.compile(rf"<!--{_PREFIX}([^\n]{{0,2000}}?)-->")
        for match in above.finditer(text, 0, plan.frontmatter_span.start):
            yield _comment(Span(*match.span()), match[1])
    if text.find("#", *plan.frontmatter_span) >= 0:
        pattern = re.compile(r"(?i)(?<!\S)#[ \t]*paul-lint[ \t]*:([^\r\n]*)")
        for match in pattern.finditer(text, *plan.frontmatter_span):
            yield _comment(Span(*match.span()), match[1])


def _comment(span: Span, directive: str) -> Comment:
    without_reason = re.split(r"\s(?:--?|[–—#])(?:\s|$)", directive[:2000], maxsplit=1)[0]
    verb, *rules = re.findall(r"[^\s,=:\[\]`]+", without_reason.lower()) or [""]
    return Comment(span, verb, tuple(dict.fromkeys(rules)))


def _blocks(plan: Plan) -> list[Span]:
    """What a suppression covers whole when it points at the first line."""
    fields = (body for task in plan.tasks for body in task.fields.values())
    parts: list[Field | Text | Task | Boundary] = [*plan.frontmatter, *plan.sections.values()]
    parts += [*plan.tasks, *plan.boundaries, *fields]
    return sorted(part.span for part in parts)


def _widened(text: str, line: Span, blocks: list[Span]) -> Span:
    # A body starts after its tag, so below a line that ends in an opening tag.
    tag = text[line.start : line.end].rstrip().rpartition("<")[2]
    opens = tag.endswith(">") and tag[0].isalpha() and not re.match(r"(?i)task\b", tag)
    reach = _next_text(text, line.end) if opens else line.end
    first = bisect_left(blocks, line.start, key=lambda block: block.start)
    last = bisect_right(blocks, reach, key=lambda block: block.start)
    return Span(line.start, max([line.end, *(block.end for block in blocks[first:last])]))


def _lines_of(text: str, span: Span) -> Span:
    end = text.find("\n", span.end)
    return Span(text.rfind("\n", 0, span.start) + 1, len(text) if end < 0 else end)


def _next_text(text: str, offset: int) -> int:
    match = re.compile(r"\S").search(text, offset)
    return match.start() if match else len(text)
