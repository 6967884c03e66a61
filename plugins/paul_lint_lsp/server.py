"""Connects the features to the protocol."""

from __future__ import annotations

import contextlib
import sys
from functools import lru_cache
from importlib.metadata import version
from pathlib import Path

from lsprotocol import types
from pygls.lsp.server import LanguageServer
from pygls.uris import to_fs_path

from paul_lint import Linter, PaulError, Plugins, Project, Span, is_plan_name
from paul_lint_lsp import features
from paul_lint_lsp.document import Document


class PlanServer(LanguageServer):
    def __init__(self, plugins: Plugins, info: bool) -> None:
        super().__init__(features.SOURCE, version("paul-lint"), types.TextDocumentSyncKind.Full)
        self.plugins = plugins
        self.info = info

    def document(self, uri: str) -> Document | None:
        """Nothing for other files, so that the server can be attached to all Markdown."""
        path = to_fs_path(uri)
        if path is None or not is_plan_name(Path(path).name):
            return None
        source = self.workspace.get_text_document(uri).source
        return Document(source, Path(path), self.workspace.position_codec)

    def linter(self, document: Document) -> Linter:
        """It follows the configuration file as that is saved."""
        project = Project.enclosing(document.plan.path.parent, self.plugins)
        return _linter(project.root, project.config_bytes, self.plugins, self.info)

    def publish(self, uri: str) -> None:
        if not (document := self.document(uri)):
            return
        try:
            found = self.linter(document).lint(document.plan)
            shown = [features.diagnostic(document, one) for one in found]
        except (PaulError, OSError) as error:
            message = f"This plan was not checked. {error}"
            place, severity = document.range(Span(0, 0)), types.DiagnosticSeverity.Error
            shown = [types.Diagnostic(place, message, severity, source=features.SOURCE)]
        edition = self.workspace.get_text_document(uri).version
        self.text_document_publish_diagnostics(types.PublishDiagnosticsParams(uri, shown, edition))


@lru_cache(maxsize=16)
def _linter(root: Path, config: bytes, plugins: Plugins, info: bool) -> Linter:
    return Linter(Project(root, plugins, config), info=info)


def serve(plugins: Plugins, info: bool) -> None:
    server = PlanServer(plugins, info)
    kinds: list[types.CodeActionKind | str] = [types.CodeActionKind.QuickFix, features.FIX_ALL]
    server.feature(types.TEXT_DOCUMENT_DID_OPEN)(_opened)
    server.feature(types.TEXT_DOCUMENT_DID_CHANGE)(_changed)
    server.feature(types.TEXT_DOCUMENT_DID_SAVE)(_saved)
    server.feature(types.TEXT_DOCUMENT_DID_CLOSE)(_closed)
    server.feature(types.TEXT_DOCUMENT_CODE_ACTION, types.CodeActionOptions(kinds))(_actions)
    server.feature(types.TEXT_DOCUMENT_DOCUMENT_SYMBOL)(_outline)
    server.feature(types.TEXT_DOCUMENT_COMPLETION, types.CompletionOptions([":", " "]))(_complete)
    protocol = sys.stdout.buffer
    # A plugin that prints would corrupt the messages.
    with contextlib.redirect_stdout(sys.stderr):
        server.start_io(sys.stdin.buffer, protocol)


def _opened(ls: PlanServer, params: types.DidOpenTextDocumentParams) -> None:
    ls.publish(params.text_document.uri)


def _changed(ls: PlanServer, params: types.DidChangeTextDocumentParams) -> None:
    ls.publish(params.text_document.uri)


def _saved(ls: PlanServer, params: types.DidSaveTextDocumentParams) -> None:
    """The saved file may be one that other plans depend on."""
    for document in list(ls.workspace.text_documents.values()):
        ls.publish(document.uri)


def _closed(ls: PlanServer, params: types.DidCloseTextDocumentParams) -> None:
    cleared = types.PublishDiagnosticsParams(params.text_document.uri, [])
    ls.text_document_publish_diagnostics(cleared)


def _actions(ls: PlanServer, params: types.CodeActionParams) -> list[types.CodeAction]:
    # A wrong configuration is already shown as a diagnostic.
    with contextlib.suppress(PaulError):
        if document := ls.document(params.text_document.uri):
            return list(features.actions(document, ls.linter(document), params))
    return []


def _outline(ls: PlanServer, params: types.DocumentSymbolParams) -> list[types.DocumentSymbol]:
    document = ls.document(params.text_document.uri)
    return features.outline(document) if document else []


def _complete(ls: PlanServer, params: types.CompletionParams) -> list[types.CompletionItem]:
    with contextlib.suppress(PaulError):
        if document := ls.document(params.text_document.uri):
            return features.completions(document, ls.linter(document).project, params.position.line)
    return []
