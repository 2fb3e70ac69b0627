"""What the routes of one server share."""

from collections.abc import Callable
from pathlib import Path

from offbook.server.database import Database
from offbook.server.erasure import Erasure
from offbook.server.games import Casting, Games
from offbook.server.journal import Journal
from offbook.server.limits import Limits, Rate
from offbook.server.lobby import Lobby
from offbook.server.recordings import Recordings
from offbook.server.scenes import Scenes
from offbook.story.story import Story


class Parts:
    def __init__(
        self,
        story: Story,
        url: str,
        limits: Limits,
        folder: Path | None,
        reopen: Callable[[], Story] | None,
    ) -> None:
        casting = Casting.of(story)
        self.limits = limits
        self.requests = Rate(limits.requests, "requests from one address")
        self.starts = Rate(limits.starts, "new scenes from one address")
        self.database = Database(url)
        self.journal = Journal(self.database)
        self.scenes = Scenes(self.journal, limits)
        self.lobby = Lobby(self.database, limits)
        self.games = Games(casting, self.lobby, self.scenes, self.journal)
        self.recordings = Recordings(self.database)
        relearn = (lambda: self.offer(reopen())) if reopen else None
        self.erasure = Erasure(self.database, folder, relearn)

    @property
    def story(self) -> Story:
        return self.games.casting.story

    @property
    def roles(self) -> list[str]:
        """Those in which a player may start a scene."""
        return [self.story.default_role, *map(self.story.role, self.story.settings.recording.roles)]

    def offer(self, story: Story) -> None:
        self.games.casting = Casting.of(story)
