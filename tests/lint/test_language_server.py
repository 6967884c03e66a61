"""The real server in its own process, driven by pygls's client."""

import asyncio
import json
import subprocess
import sys

import pytest
from lsprotocol import types
from pygls.lsp.client import LanguageClient
from pygls.workspace import PositionCodec, TextDocument

from support import toy_rules

PLAN = """\
---
phase: 01-a
delegation: au
---
<tasks>
<task type="auto">
  <name>Zażółć 🙂 gęślą TEH jaźń</name>
</task>
<task type="checkpoint:decision">
  <decision>Which?</decision>
</task>
</tasks>
"""


class Editor:
    def __init__(self, root, encoding):
        self.root, self.encoding = root, encoding
        self.loop = asyncio.new_event_loop()
        self.client = LanguageClient("test", "1")
        self.published = asyncio.Queue()
        self.client.feature(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)(
            lambda params: self.published.put_nowait(params)
        )
        self.wait(self.client.start_io(sys.executable, "-m", "paul_lint", "lsp", "-p", self.toys))
        general = types.GeneralClientCapabilities(position_encodings=[encoding])
        self.ask("initialize", types.InitializeParams(types.ClientCapabilities(general=general)))

    toys = toy_rules.__file__

    def wait(self, awaitable):
        return self.loop.run_until_complete(asyncio.wait_for(awaitable, 60))

    def ask(self, method, params):
        return self.wait(getattr(self.client, f"{method}_async")(params))

    def open(self, text, name=".paul/ż ó/01-01-PLAN.md"):
        self.uri = (self.root / name).as_uri()
        self.id = types.TextDocumentIdentifier(self.uri)
        self.buffer = TextDocument(self.uri, text, position_codec=PositionCodec(self.encoding))
        item = types.TextDocumentItem(self.uri, "markdown", 1, text)
        self.client.text_document_did_open(types.DidOpenTextDocumentParams(item))

    def apply(self, edit):
        self.buffer.apply_change(types.TextDocumentContentChangePartial(edit.range, edit.new_text))
        whole = types.TextDocumentContentChangeWholeDocument(self.buffer.source)
        versioned = types.VersionedTextDocumentIdentifier(2, self.uri)
        self.client.text_document_did_change(types.DidChangeTextDocumentParams(versioned, [whole]))

    def diagnostics(self):
        published = self.wait(self.published.get())
        assert published.uri == self.uri
        return {found.code: found for found in published.diagnostics}

    def actions(self, place, only=None):
        context = types.CodeActionContext([], only)
        return self.ask(
            "text_document_code_action", types.CodeActionParams(self.id, place, context)
        )

    def complete(self, line, character):
        params = types.CompletionParams(self.id, types.Position(line, character))
        return {item.label: item for item in self.ask("text_document_completion", params)}

    def quit(self):
        self.ask("shutdown", None)
        self.client.exit(None)
        self.wait(self.client.stop())
        self.loop.close()


@pytest.fixture
def editor(site, request):
    editor = Editor(site.root, getattr(request, "param", "utf-16"))
    yield editor
    editor.quit()


def span(line, start, end):
    return types.Range(types.Position(line, start), types.Position(line, end))


@pytest.mark.parametrize(("editor", "column"), [("utf-16", 24), ("utf-8", 33)], indirect=["editor"])
def test_a_finding_after_polish_letters_and_emoji_is_placed_and_fixed(editor, column):
    for text in (PLAN, "\ufeff" + PLAN.replace("\n", "\r\n")):
        editor.open(text)
        found = editor.diagnostics()["toy-typo"]
        assert found.range == span(6, column, column + 3)
        assert found.severity == types.DiagnosticSeverity.Error

        (action,) = [one for one in editor.actions(found.range) if one.title == "Replace it"]
        editor.apply(*action.edit.changes[editor.uri])
        assert editor.buffer.source == text.replace("TEH", "the")
        assert "toy-typo" not in editor.diagnostics()


def test_fix_all_applies_the_safe_fixes_with_the_buffer_s_line_ends(editor, site):
    site.configure("lint: {select: ['toy-*']}")
    editor.open("ETH\r\nMAYBE\r\nSPLIT\r\n")
    (action,) = editor.actions(span(0, 0, 0), ["source.fixAll"])
    editor.apply(*action.edit.changes[editor.uri])
    assert editor.buffer.source == "the\r\nMAYBE\r\none\r\ntwo\r\n"


def test_outline_and_completion(editor):
    editor.open(PLAN)
    symbols = editor.ask("text_document_document_symbol", types.DocumentSymbolParams(editor.id))
    assert [(one.name, one.range.start.line, one.range.end.line) for one in symbols] == [
        ("1. Zażółć 🙂 gęślą TEH jaźń", 5, 7),
        ("2. Which?", 8, 10),
    ]
    assert editor.complete(1, 5) == editor.complete(6, 3) == editor.complete(99, 0) == {}
    values = editor.complete(2, 14)
    assert {"off", "auto", "parallel", "codex"} <= values.keys()
    editor.apply(values["parallel"].text_edit)
    assert editor.buffer.source == PLAN.replace(": au", ": parallel")

    editor.open(PLAN.replace("delegation: au", "del"))
    editor.apply(editor.complete(2, 3)["delegation: auto"].text_edit)
    assert editor.buffer.source == PLAN.replace(": au", ": auto")


def test_other_files_are_left_alone_and_the_configuration_is_followed(editor, site):
    editor.open("BAD", "README.md")
    site.configure("lint: {igonre: []}")
    editor.open("BAD")
    assert "paul-lint.yaml:1:8: Unknown key" in editor.diagnostics()[None].message
    assert not editor.actions(span(0, 0, 0))

    site.configure("lint: {select: [toy-error]}")
    editor.client.text_document_did_save(types.DidSaveTextDocumentParams(editor.id))
    assert "toy-error" in editor.diagnostics()
    editor.client.text_document_did_close(types.DidCloseTextDocumentParams(editor.id))
    assert editor.diagnostics() == {}


def test_without_the_extra_the_command_says_what_to_install():
    script = (
        "import sys; sys.modules['pygls'] = sys.modules['lsprotocol'] = None;"
        "from paul_lint.cli.main import main; sys.exit(main(['lsp']))"
    )
    run = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert (run.returncode, "paul-lint[lsp]" in run.stderr) == (2, True)


def test_a_proper_shutdown_exits_with_zero():
    start = {"processId": None, "rootUri": None, "capabilities": {}}
    messages = [
        {"id": 1, "method": "initialize", "params": start},
        {"id": 2, "method": "shutdown"},
        {"method": "exit"},
    ]
    bodies = [json.dumps({"jsonrpc": "2.0", **message}).encode() for message in messages]
    stream = b"".join(b"Content-Length: %d\r\n\r\n%b" % (len(body), body) for body in bodies)
    server = [sys.executable, "-m", "paul_lint", "lsp"]
    run = subprocess.run(server, input=stream, capture_output=True, timeout=60)
    assert (run.returncode, run.stderr) == (0, b"")
