"""The Language Server Protocol's requests, answered for whichever stories have a file open."""

import asyncio
import os
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from importlib.metadata import version
from pathlib import Path

from lsprotocol import types
from pygls.exceptions import JsonRpcException
from pygls.lsp.server import LanguageServer
from pygls.uris import from_fs_path, to_fs_path

from offbook.authoring.source import Source
from offbook.build.sources import STANDARD_RULES
from offbook.errors import Diagnostic, OffbookError
from offbook.files import read_unmerged
from offbook.lsp.checking import Checker
from offbook.lsp.completion import suggestions
from offbook.lsp.diagnostics import home_of, shown
from offbook.lsp.documents import Lines, plain, story_of, texts_of
from offbook.lsp.index import Index, Use
from offbook.lsp.mentions import Kind
from offbook.lsp.reading import Reader
from offbook.lsp.rename import Edit, Refusal, check_renamable, renaming
from offbook.rules.book import STANDARD_FILE

_WATCH = 1.0  # seconds between looks at the files that are not open
_ICONS: dict[Kind, types.CompletionItemKind] = {
    **dict.fromkeys(("act", "event", "stimulus", "incident"), types.CompletionItemKind.Event),
    **dict.fromkeys(("variable", "parameter"), types.CompletionItemKind.Variable),
    **dict.fromkeys(("function", "fact"), types.CompletionItemKind.Function),
    "beat": types.CompletionItemKind.Module,
    "exit": types.CompletionItemKind.Keyword,
}


@dataclass
class OpenStory:
    source: Source
    folder: Path  # as the editor spells it, which may be through a link
    uris: dict[str, str] = field(default_factory=dict)  # of its open files, by name
    reader: Reader = field(default_factory=Reader)
    marked: set[str] = field(default_factory=set)  # the URIs that show diagnostics
    stamps: object = None  # of its files, when it was last checked

    def uri(self, name: str) -> str:
        path = STANDARD_RULES if name == STANDARD_FILE else os.path.normpath(self.folder / name)
        return self.uris.get(name) or from_fs_path(str(path)) or ""


class Server(LanguageServer):
    def __init__(self) -> None:
        # pygls applies a partial change by `splitlines`, which miscounts some files' lines.
        sync = types.TextDocumentSyncKind.Full
        super().__init__("offbook", version("offbook"), text_document_sync_kind=sync)
        self.checker = Checker(self.report)
        self.stories: dict[Source, OpenStory] = {}
        self.files: dict[str, tuple[OpenStory, str]] = {}  # by URI, with each one's name
        self.watching: asyncio.Task[None] | None = None

    def unsaved(self, story: OpenStory) -> dict[str, str]:
        document = self.workspace.get_text_document
        return {name: plain(document(uri).source) for name, uri in story.uris.items()}

    def check(self, story: OpenStory) -> None:
        story.stamps = story.source.stamps()
        self.checker.check(story.source, self.unsaved(story))

    async def watch(self) -> None:
        """Not every editor tells of changes on disk, such as a pull or the studio's edits."""
        while True:
            await asyncio.sleep(_WATCH)
            for story in [*self.stories.values()]:
                stamps = await asyncio.to_thread(story.source.stamps)
                if stamps != story.stamps and story.uris:
                    self.check(story)

    def report(self, source: Source, found: Sequence[Diagnostic]) -> None:
        story, by_file = self.stories[source], defaultdict(list)
        home, texts = home_of([*source.names(), *story.uris]), self.unsaved(story)
        for each in found:
            file = each.place.file if each.place else ""
            is_shown = file in texts or (source.root / file).is_file()
            by_file[file if is_shown else home].append((each, is_shown))
        marked = {}
        for file, own in by_file.items():
            text = texts.get(file, "")
            with suppress(OffbookError):
                text = text if file in texts else read_unmerged(source.root / file)
            lines = self.lines(text)
            marked[story.uri(file)] = [
                shown(each, lines if is_own else None) for each, is_own in own
            ]
        self.publish(story, marked)

    def publish(self, story: OpenStory, marked: dict[str, list[types.Diagnostic]]) -> None:
        for uri in {*story.marked, *story.uris.values(), *marked}:
            self.text_document_publish_diagnostics(
                types.PublishDiagnosticsParams(uri, marked.get(uri, []), self.version_of(uri))
            )
        story.marked = {*marked}

    def version_of(self, uri: str) -> int | None:
        return self.workspace.get_text_document(uri).version if uri in self.files else None

    def lines(self, text: str) -> Lines:
        return Lines(text, self.workspace.position_codec)


class Request:
    """A position in a story's file, with the story as it stood when the editor asked."""

    def __init__(self, server: Server, uri: str, position: types.Position) -> None:
        self._server, self._position = server, position
        self.story, self.file = server.files[uri]
        self._unsaved = server.unsaved(self.story)
        self._versions = {x: server.version_of(uri) for x, uri in self.story.uris.items()}
        self._lines: dict[str, Lines] = {}

    def read(self) -> None:
        self.index = Index(texts_of(self.story.source, self._unsaved), self.story.reader)
        self.offset = self.lines(self.file).offset(self._position)
        self.use = self.index.at(self.file, self.offset)
        self.has_logs = bool(self.story.source.log_names())

    def lines(self, file: str) -> Lines:
        if file not in self._lines:
            self._lines[file] = self._server.lines(self.index.texts.get(file, ""))
        return self._lines[file]

    def location(self, use: Use) -> types.Location:
        span = self.lines(use.file).range(use.mention.start, use.mention.end)
        return types.Location(self.story.uri(use.file), span)

    def changes(self, file: str, edits: Sequence[Edit]) -> types.TextDocumentEdit:
        uri, lines = self.story.uri(file), self.lines(file)
        if file in self._versions:
            has_returns = "\r\n" in self._server.workspace.get_text_document(uri).source
        else:
            path = self.story.source.root / file
            has_returns = path.exists() and b"\r\n" in path.read_bytes()
        ending = "\r\n" if has_returns else "\n"
        return types.TextDocumentEdit(
            types.OptionalVersionedTextDocumentIdentifier(uri, self._versions.get(file)),
            [types.TextEdit(lines.range(a, b), new.replace("\n", ending)) for a, b, new in edits],
        )


server = Server()


@server.feature(types.TEXT_DOCUMENT_DID_OPEN)
def opened(params: types.DidOpenTextDocumentParams) -> None:
    uri = params.text_document.uri
    if not (path := to_fs_path(uri)) or not (found := story_of(Path(path))):
        return
    source, name = found
    folder = Path(path).parents[name.count("/")]
    story = server.stories.setdefault(source, OpenStory(source, folder))
    story.uris[name], server.files[uri] = uri, (story, name)
    server.watching = server.watching or asyncio.create_task(server.watch())
    server.check(story)


@server.feature(types.TEXT_DOCUMENT_DID_CHANGE)
def changed(params: types.DidChangeTextDocumentParams) -> None:
    if found := server.files.get(params.text_document.uri):
        server.check(found[0])


@server.feature(types.TEXT_DOCUMENT_DID_CLOSE)
def closed(params: types.DidCloseTextDocumentParams) -> None:
    if not (found := server.files.pop(params.text_document.uri, None)):
        return
    story, name = found
    story.uris.pop(name, None)
    if story.uris:
        server.check(story)
    else:
        server.checker.drop(story.source)
        server.publish(story, {})
        server.stories.pop(story.source, None)


@server.feature(types.SHUTDOWN)
def shut_down(params: None) -> None:
    if server.watching:
        server.watching.cancel()
    server.checker.stop()


@server.feature(types.TEXT_DOCUMENT_DEFINITION)
async def definition(params: types.DefinitionParams) -> list[types.Location] | None:
    if not (request := await _request(params)) or not request.use:
        return None
    return [*map(request.location, request.index.definitions(request.use))]


@server.feature(types.TEXT_DOCUMENT_REFERENCES)
async def references(params: types.ReferenceParams) -> list[types.Location] | None:
    if not (request := await _request(params)) or not request.use:
        return None
    wants_all, uses = params.context.include_declaration, request.index.uses_of(request.use.symbol)
    return [request.location(x) for x in uses if wants_all or x.mention.role != "declares"]


@server.feature(types.TEXT_DOCUMENT_COMPLETION, types.CompletionOptions([*"{(.#@"]))
async def completion(params: types.CompletionParams) -> list[types.CompletionItem] | None:
    if not (request := await _request(params)):
        return None
    start, found = await asyncio.to_thread(suggestions, request.index, request.file, request.offset)
    span = request.lines(request.file).range(start, request.offset)
    return [
        types.CompletionItem(
            name,
            kind=_ICONS.get(kind, types.CompletionItemKind.Constant),
            detail=kind,
            sort_text=f"{rank:06}",
            text_edit=types.TextEdit(span, name),
        )
        for rank, (name, kind) in enumerate(found)
    ]


@server.feature(types.TEXT_DOCUMENT_PREPARE_RENAME)
async def prepare_rename(params: types.PrepareRenameParams) -> types.PrepareRenameResult | None:
    if not (request := await _request(params)) or not (use := request.use):
        return None
    with _refusing():
        check_renamable(request.index, use.symbol, request.has_logs)
    return types.PrepareRenamePlaceholder(request.location(use).range, use.symbol.name)


@server.feature(types.TEXT_DOCUMENT_RENAME)
async def rename(params: types.RenameParams) -> types.WorkspaceEdit | None:
    if not (request := await _request(params)) or not (use := request.use):
        return None
    index, story = request.index, request.story
    with _refusing():
        check_renamable(index, use.symbol, request.has_logs)
        edits = await asyncio.to_thread(
            renaming, index, use.symbol, params.new_name, not story.source.single
        )
    changes = [request.changes(file, own) for file, own in edits.items()]
    new = [types.CreateFile(story.uri(file)) for file in edits if file not in index.texts]
    workspace = server.client_capabilities.workspace
    able = (workspace and workspace.workspace_edit) or types.WorkspaceEditClientCapabilities()
    if new and types.ResourceOperationKind.Create not in (able.resource_operations or ()):
        with _refusing():
            raise Refusal("Make an empty offbook.toml first: it will keep the old name.")
    if able.document_changes:
        return types.WorkspaceEdit(document_changes=[*new, *changes])
    return types.WorkspaceEdit(
        {
            x.text_document.uri: [e for e in x.edits if isinstance(e, types.TextEdit)]
            for x in changes
        }
    )


async def _request(
    params: types.DefinitionParams
    | types.ReferenceParams
    | types.CompletionParams
    | types.PrepareRenameParams
    | types.RenameParams,
) -> Request | None:
    if params.text_document.uri not in server.files:
        return None
    request = Request(server, params.text_document.uri, params.position)
    with _refusing():
        await asyncio.to_thread(request.read)
    return request


@contextmanager
def _refusing() -> Iterator[None]:
    """Have the editor show the reason."""
    try:
        yield
    except (Refusal, OffbookError) as error:
        raise JsonRpcException(str(error), types.LSPErrorCodes.RequestFailed.value) from None
