"""What the server answers, as functions of an open plan."""

from __future__ import annotations

import re
from collections.abc import Iterator

from lsprotocol import types

from paul_lint import Diagnostic, Linter, Project, Span, apply_fixes, fix_plan, one_line
from paul_lint_lsp.document import Document

SOURCE = "paul-lint"
FIX_ALL = f"{types.CodeActionKind.SourceFixAll.value}.{SOURCE}"

_SEVERITIES = {
    "error": types.DiagnosticSeverity.Error,
    "warning": types.DiagnosticSeverity.Warning,
    "info": types.DiagnosticSeverity.Information,
}
_MODES = {
    "auto": "One fresh agent for each task, in order.",
    "parallel": "As auto; independent tasks run at the same time.",
    "off": "You do the tasks; no agent is started.",
}


def diagnostic(document: Document, found: Diagnostic) -> types.Diagnostic:
    place = document.range(found.span)
    if place.end.line > place.start.line:
        # A whole task underlined would hide the findings inside it.
        first_line = Span(found.span.start, document.line(place.start.line).end)
        place = document.range(first_line)
    return types.Diagnostic(
        place, found.message, _SEVERITIES[found.severity], code=found.rule, source=SOURCE
    )


def actions(
    document: Document, linter: Linter, params: types.CodeActionParams
) -> Iterator[types.CodeAction]:
    def wanted(kind: str) -> bool:
        only = params.context.only or [""]
        return any(kind.startswith(getattr(prefix, "value", prefix)) for prefix in only)

    def change(raw: bytes) -> types.WorkspaceEdit | None:
        edit = document.edit_to(raw)
        return types.WorkspaceEdit(changes={params.text_document.uri: [edit]}) if edit else None

    fixes = [(found, found.fix) for found in linter.lint(document.plan) if found.fix]
    for found, fix in fixes if wanted(types.CodeActionKind.QuickFix.value) else ():
        shown = diagnostic(document, found)
        is_near = params.range.start.line <= shown.range.start.line <= params.range.end.line
        if is_near and (edit := change(apply_fixes(document.plan, [fix])[0])):
            kind = types.CodeActionKind.QuickFix
            yield types.CodeAction(fix.title, kind, [shown], is_preferred=fix.safe, edit=edit)
    # Editors ask at every move of the cursor, so this slower one waits until it is named.
    if params.context.only and wanted(FIX_ALL):
        fixed = fix_plan(document.plan, linter)
        if edit := change(fixed.plan.raw):
            yield types.CodeAction("Apply all safe fixes", FIX_ALL, edit=edit)


def outline(document: Document) -> list[types.DocumentSymbol]:
    return [
        types.DocumentSymbol(
            name=f"{task.number}. {one_line(task.name, 100)}",
            detail=task.type,
            kind=types.SymbolKind.Event if task.is_checkpoint else types.SymbolKind.Function,
            range=document.range(task.span),
            selection_range=document.range(task.tag),
        )
        for task in document.plan.tasks
    ]


def completions(document: Document, project: Project, line: int) -> list[types.CompletionItem]:
    """The values of `delegation` on its line, or the whole entry while a key is being typed."""
    plan, span = document.plan, document.line(line)
    if plan.frontmatter_state == "absent" or not (
        plan.frontmatter_span.start <= span.start < plan.frontmatter_span.end
    ):
        return []
    text = plan.text[span.start : span.end]
    if entry := re.match(r"(?i)(delegation[ \t]*:[ \t]*[\"']?)[\w-]*", text):
        replaced = Span(span.start + entry.end(1), span.start + entry.end())
        prefix = " " if entry[1].endswith(":") else ""
    elif "delegation".startswith(text.rstrip().lower()) and not plan.field("delegation"):
        replaced, prefix = span, "delegation: "
    else:
        return []
    values = _MODES | {name: f"Every task goes to {name}." for name in sorted(project.executors)}
    return [
        types.CompletionItem(
            label=(prefix + value).strip(),
            kind=types.CompletionItemKind.EnumMember,
            detail=meaning,
            sort_text=f"{rank:03}",
            text_edit=types.TextEdit(document.range(replaced), prefix + value),
        )
        for rank, (value, meaning) in enumerate(values.items())
    ]
