import asyncio
import shutil
import sys
from pathlib import Path

import pytest
from lsprotocol import types
from pygls.lsp.client import LanguageClient
from pygls.uris import to_fs_path


class Editor:
    """A real client of `offbook lsp`, over its standard input and output."""

    def __init__(self):
        self.loop, self.client = asyncio.new_event_loop(), LanguageClient("test", "1")
        self.folder, self.texts, self.version, self.published = None, {}, 0, {}

        @self.client.feature(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)
        def published(params):
            self.published[Path(to_fs_path(params.uri))] = params

    def start(self, *, plain=False):
        able = types.WorkspaceEditClientCapabilities(True, [types.ResourceOperationKind.Create])
        workspace = None if plain else types.WorkspaceClientCapabilities(workspace_edit=able)
        self.wait(self.client.start_io(sys.executable, "-m", "offbook", "lsp"))
        self.ask("initialize", types.InitializeParams(types.ClientCapabilities(workspace)))
        self.client.initialized(types.InitializedParams())
        return self

    def stop(self):
        self.ask("shutdown", None)
        self.client.exit(None)
        self.wait(self.client.stop())
        self.loop.close()

    def wait(self, awaitable):
        return self.loop.run_until_complete(asyncio.wait_for(awaitable, 60))

    def ask(self, method, params):
        async def asking():
            return await getattr(self.client, f"{method}_async")(params)

        return self.wait(asking())

    def write(self, files):
        for name, text in files.items():
            (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
            (self.folder / name).write_bytes(text.encode())

    def text(self, name):
        path = self.folder / name
        return self.texts[name] if name in self.texts else path.read_bytes().decode("utf-8-sig")

    def uri(self, name):
        return (self.folder / name).as_uri()

    def type(self, name, text=None):
        """Open a file, or change it without saving."""
        text, self.version = self.text(name) if text is None else text, self.version + 1
        self.published.pop(self.folder / name, None)
        if name in self.texts:
            document = types.VersionedTextDocumentIdentifier(self.version, self.uri(name))
            change = types.TextDocumentContentChangeWholeDocument(text)
            self.client.text_document_did_change(
                types.DidChangeTextDocumentParams(document, [change])
            )
        else:
            item = types.TextDocumentItem(self.uri(name), "", self.version, text)
            self.client.text_document_did_open(types.DidOpenTextDocumentParams(item))
        self.texts[name] = text

    def close(self, name):
        del self.texts[name]
        document = types.TextDocumentIdentifier(self.uri(name))
        self.client.text_document_did_close(types.DidCloseTextDocumentParams(document))

    def marks(self, name, until=lambda found: True):
        """Wait for a file's diagnostics. Return each one's code, and the text under it."""

        async def waiting():
            while True:
                if params := self.published.get(self.folder / name):
                    found = [(x.code, self.under(name, x.range)) for x in params.diagnostics]
                    if until(found):
                        return found
                await asyncio.sleep(0.02)

        return self.wait(waiting())

    def at(self, name, marked):
        """Return the place of the ‸ in a piece of a file, with its column in UTF-16."""
        if name not in self.texts:
            self.type(name)
        text = self.text(name)
        lines = text[: text.index(marked.replace("‸", "")) + marked.index("‸")].split("\n")
        position = types.Position(len(lines) - 1, len(lines[-1].encode("utf-16-le")) // 2)
        return {"text_document": types.TextDocumentIdentifier(self.uri(name)), "position": position}

    def offset(self, name, position):
        lines = self.text(name).split("\n")
        own = lines[position.line].encode("utf-16-le")[: 2 * position.character]
        return sum(len(x) + 1 for x in lines[: position.line]) + len(own.decode("utf-16-le"))

    def under(self, name, span):
        return self.text(name)[self.offset(name, span.start) : self.offset(name, span.end)]

    def name(self, uri):
        path = Path(to_fs_path(uri))
        return str(path.relative_to(self.folder) if self.folder in path.parents else path)

    def definitions(self, name, marked):
        found = self.ask(
            "text_document_definition", types.DefinitionParams(**self.at(name, marked))
        )
        places = [(self.name(x.uri), x.range) for x in found or ()]
        return [(Path(x).name, span.start.line + 1, self.under(x, span)) for x, span in places]

    def completions(self, name, typed):
        """Add something to the end of a file, and ask at its ‸."""
        before = self.text(name)
        self.type(name, before + typed.replace("‸", ""))
        params = types.CompletionParams(**self.at(name, before + typed))
        found = self.ask("text_document_completion", params)
        self.type(name, before)
        return [each.label for each in found]

    def rename(self, name, marked, new):
        """Rename, and save every file that changes."""
        params = types.RenameParams(**self.at(name, marked), new_name=new)
        edit = self.ask("text_document_rename", params)
        changes = dict(edit.changes or {})
        for change in edit.document_changes or ():
            if isinstance(change, types.CreateFile):
                self.write({self.name(change.uri): ""})
            else:
                changes[change.text_document.uri] = change.edits
        for uri, edits in changes.items():
            text = self.text(file := self.name(uri))
            for each in reversed(edits):
                start, end = (self.offset(file, x) for x in (each.range.start, each.range.end))
                text = text[:start] + each.new_text + text[end:]
            self.write({file: text})
            if file in self.texts:
                self.type(file, text)


@pytest.fixture(scope="session")
def one_editor():
    yield (editor := Editor().start())
    editor.stop()


@pytest.fixture
def editor(one_editor, tmp_path):
    one_editor.folder = tmp_path / "my story é"
    one_editor.folder.mkdir()
    yield one_editor
    for name in [*one_editor.texts]:
        one_editor.close(name)


@pytest.fixture
def plain_editor(tmp_path):
    """One that declares no capabilities."""
    editor = Editor().start(plain=True)
    editor.folder = tmp_path
    yield editor
    editor.stop()


@pytest.fixture
def market(editor):
    shutil.copytree(Path(__file__).with_name("market"), editor.folder, dirs_exist_ok=True)
    return editor
