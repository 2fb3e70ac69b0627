"""Answering what an editor asks about the name under the cursor."""

import asyncio
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from lsprotocol import types
from pygls.exceptions import JsonRpcException

from offbook.errors import Mistakes, OffbookError
from offbook.lsp.completion import suggestions
from offbook.lsp.documents import Lines, texts_of
from offbook.lsp.index import Index, Use
from offbook.lsp.mentions import Kind
from offbook.lsp.rename import Edit, Refusal, check_renamable, renaming
from offbook.lsp.server import Server, server

__all__ = ["server"]  # with these requests added

_ICONS: dict[Kind, types.CompletionItemKind] = {
    **dict.fromkeys(("act", "event", "stimulus", "incident"), types.CompletionItemKind.Event),
    **dict.fromkeys(("variable", "parameter"), types.CompletionItemKind.Variable),
    **dict.fromkeys(("function", "fact"), types.CompletionItemKind.Function),
    "beat": types.CompletionItemKind.Module,
    "exit": types.CompletionItemKind.Keyword,
}


class Request:
    """A position in a story's file, with the story as it stood when the editor asked."""

    def __init__(self, server: Server, uri: str, position: types.Position) -> None:
        self._server, self._position = server, position
        self.story, self.file = server.files[uri]
        self._unsaved = server.unsaved(self.story)
        self._versions = {x: server.version_of(uri) for x, uri in self.story.uris.items()}
        self._lines: dict[str, Lines] = {}

    def read(self) -> None:
        self._unread = Mistakes()
        texts = texts_of(self.story.source, self._unsaved, self._unread)
        self.index = Index(texts, self.story.reader)
        self.offset = self.lines(self.file).offset(self._position)
        self.use = self.index.at(self.file, self.offset)

    def check_renamable(self, use: Use) -> None:
        self._unread.check()  # such a file may hold the name too
        check_renamable(self.index, use.symbol, bool(self.story.source.log_names()))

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
        request.check_renamable(use)
    return types.PrepareRenamePlaceholder(request.location(use).range, use.symbol.name)


@server.feature(types.TEXT_DOCUMENT_RENAME)
async def rename(params: types.RenameParams) -> types.WorkspaceEdit | None:
    if not (request := await _request(params)) or not (use := request.use):
        return None
    index, story = request.index, request.story
    with _refusing():
        request.check_renamable(use)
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
    await asyncio.to_thread(request.read)
    return request


@contextmanager
def _refusing() -> Iterator[None]:
    """Have the editor show the reason."""
    try:
        yield
    except (Refusal, OffbookError) as error:
        raise JsonRpcException(str(error), types.LSPErrorCodes.RequestFailed.value) from None
