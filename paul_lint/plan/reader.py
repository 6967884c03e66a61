"""Bytes to `Plan`. A first cut for well-formed plans, until the grammars land."""

from __future__ import annotations

import re
import textwrap
from pathlib import Path

from paul_lint.errors import PaulError
from paul_lint.plan.model import Boundary, Criterion, Field, FileRef, Option, Plan, Span, Task, Text

MAX_PLAN_BYTES = 4 * 1024 * 1024


def read_plan(path: Path) -> Plan:
    try:
        with open(path, "rb") as file:
            return parse_plan(file.read(MAX_PLAN_BYTES + 1), path)
    except OSError as error:
        raise PaulError(f"Cannot read {path}: {error.strerror}.") from error


def parse_plan(raw: bytes | str, path: Path = Path("PLAN.md")) -> Plan:
    import yaml

    raw = raw.encode() if isinstance(raw, str) else raw
    text = raw.decode("utf-8-sig", "replace")

    def find(pattern, span=Span(0, len(text))):
        return list(re.compile(pattern, re.S | re.M).finditer(text, *span))

    def body(m, group):
        value = textwrap.dedent(m[group].replace("\r\n", "\n")).strip()
        return Text(value, Span(*m.span(group)))

    def children(span):
        return {m[1]: body(m, 2) for m in find(r"<([a-z_-]+)>(.*?)</\1>", span)}

    def refs(span):
        return tuple(FileRef(m[0], Span(*m.span())) for m in find(r"[^\s,`]*[./][^\s,`]+", span))

    fields = []
    if head := re.match(r"---\r?\n(.*?)^---", text, re.S | re.M):
        def at(node):
            return Span(head.start(1) + node.start_mark.index, head.start(1) + node.end_mark.index)
        try:
            for k, v in yaml.compose(head[1]).value:
                value = Text(v.value, at(v)) if isinstance(v.value, str) else tuple(
                    Text(str(i.value), at(i)) for i in v.value if not isinstance(i, tuple))
                fields.append(Field(Text(k.value, at(k)), value, Span(at(k)[0], at(v)[1]), at(v)))
        except Exception:
            pass
    values = {f.key.value: f.value for f in fields}
    sections = children(Span(0, len(text)))
    tasks = []
    for n, m in enumerate(find(r'(<task type="([^"]*)"[^>]*>)(.*?)</task>'), 1):
        kids = children(m.span(3))
        title = next((kids[k].value for k in ("name", "what-built", "decision", "action") if k in kids), "Task")
        tasks.append(Task(
            n, m[2], re.sub(r"^Task \d+: *", "", title), kids,
            refs(kids["files"].span) if "files" in kids else (),
            tuple(Text(c[0], Span(*c.span())) for c in find(r"AC-\d+", kids["done"].span)) if "done" in kids else (),
            tuple(Option(o[1], o[2], "", "", Span(*o.span())) for o in find(r'<option id="(.*?)">.*?<name>(.*?)</name>', m.span())),
            Span(*m.span()), Span(*m.span(1)), {"type": body(m, 2)}))
    criteria = tuple(Criterion(m[1], m[2].strip(), Span(*m.span())) for m in find(r"^## (AC-\d+):?(.*?)(?=^## |</acc)"))
    boundaries = tuple(
        Boundary(m[1], Span(*m.span(1)), refs(m.span(2)), m[3].strip(" ()"), "unless" in m[3])
        for b in find(r"## DO NOT CHANGE.*?(?=##|</boundaries>)")
        for m in find(r"^- (((?:[^\s]*[./][^\s]+ ?)*)([^\r\n]*))", b.span()))
    def listed(key):
        return values[key] if type(values.get(key)) is tuple else ()
    delegation = values.get("delegation")
    return Plan(
        path, raw, text, tuple(fields), sections, tuple(tasks), criteria, boundaries,
        delegation.value.lower() if isinstance(delegation, Text) else "off", listed("depends_on"),
        tuple(FileRef(*t) for t in listed("files_modified")),
        tuple(FileRef(m[1], Span(*m.span(1))) for m in find(r"^@(\S+)")), (), (),
        frontmatter_state="valid" if head else "absent")
