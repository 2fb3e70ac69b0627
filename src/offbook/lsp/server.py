"""The stories that have a file open in the editor, and the diagnostics that it shows."""

import asyncio
import os
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from importlib.metadata import version
from pathlib import Path

from lsprotocol import types
from pygls.lsp.server import LanguageServer
from pygls.uris import from_fs_path, to_fs_path

from offbook.authoring.source import Source
from offbook.build.sources import STANDARD_RULES
from offbook.errors import Diagnostic, OffbookError
from offbook.files import read_unmerged
from offbook.lsp.checking import Checker
from offbook.lsp.diagnostics import home_of, shown
from offbook.lsp.documents import Lines, plain, story_of
from offbook.lsp.reading import Reader
from offbook.rules.book import STANDARD_FILE

_WATCH = 1.0  # seconds between looks at the files that are not open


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
