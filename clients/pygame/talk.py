"""Talk to a story's characters in a pygame window: python talk.py [STORY].

A turn takes less than a frame, so the game calls the scene directly, with no thread.
"""

import sys
from collections.abc import Callable
from functools import partial

import pygame

import offbook

SIZE, MARGIN, ROW = (800, 600), 16, 30
PAPER, INK, FAINT, OWN, BUTTON = "#20242c", "#f2efe6", "#939aa8", "#8fd0ff", "#343b49"


class Game:
    def __init__(self, story: offbook.Story) -> None:
        self.scene = story.start()
        self.ways = {f"Go to the {name.replace('_', ' ')}.": name for name in story.scenes}
        self.font = pygame.font.Font(None, 26)
        self.lines: list[tuple[str, str]] = []  # each with its colour
        self.typed = ""
        self.show(self.scene.opening)

    def show(self, turn: offbook.Turn) -> None:
        self.menu = turn.menu
        if turn.note:
            self.lines.append((turn.note, FAINT))
        for event in turn.events:
            if event.kind == "say" and (name := self.scene.names.get(event.role or "")):
                self.lines.append((f"{name}: {event.text}", INK))
            elif event.kind != "state":
                self.lines.append((f"({event.text or event})", FAINT))
        if turn.ended:
            self.lines.append(("THE END", FAINT))

    def handle(self, event: pygame.event.Event) -> None:
        if event.type == pygame.TEXTINPUT:
            self.typed = (self.typed + event.text)[:80]
        elif event.type == pygame.KEYDOWN and event.key == pygame.K_BACKSPACE:
            self.typed = self.typed[:-1]
        elif event.type == pygame.KEYDOWN and event.key == pygame.K_RETURN and self.typed:
            self.lines.append((f"> {self.typed}", OWN))
            self.submit(self.typed)
            self.typed = ""
        elif event.type == pygame.MOUSEBUTTONDOWN and event.button == pygame.BUTTON_LEFT:
            for (_, take), box in zip(self.options(), self.buttons(), strict=True):
                if box.collidepoint(event.pos):
                    self.show(take())

    def submit(self, line: str) -> None:
        if not self.scene.ended:
            self.show(self.scene.say(line))
        # Nobody is listening now, so the line chooses among the game's own options.
        elif (index := offbook.match(line, [*self.ways])) is not None:
            self.show(self.scene.enter([*self.ways.values()][index]))

    def options(self) -> list[tuple[str, Callable[[], offbook.Turn]]]:
        ways = [(text, partial(self.scene.enter, name)) for text, name in self.ways.items()]
        return [*ways, *((x.text, partial(self.scene.choose, x.id, x.to)) for x in self.menu)]

    def update(self, seconds: float) -> None:
        if not self.typed and not self.scene.ended:  # someone who is typing is not being silent
            turn = self.scene.wait(seconds)
            # Only the turn that answered a question has its near ones, so they stay until news.
            if turn.events or turn.ended or not any(item.bin == "near" for item in self.menu):
                self.show(turn)

    def buttons(self) -> list[pygame.Rect]:
        count = len(self.options())
        width, top = SIZE[0] - 2 * MARGIN, SIZE[1] - MARGIN - ROW * (count + 1)
        return [pygame.Rect(MARGIN, top + ROW * n, width, ROW - 3) for n in range(count)]

    def draw(self, screen: pygame.Surface) -> None:
        screen.fill(PAPER)
        for (text, _), box in zip(self.options(), self.buttons(), strict=True):
            pygame.draw.rect(screen, BUTTON, box, border_radius=4)
            screen.blit(self.font.render(text, True, INK), box.move(8, 5))
        screen.blit(self.font.render(f"> {self.typed}_", True, OWN), (MARGIN, SIZE[1] - ROW - 6))
        bottom = SIZE[1] - 2 * MARGIN - ROW * (len(self.options()) + 1)
        for text, colour in reversed(self.lines[-20:]):
            picture = self.font.render(text, True, colour, wraplength=SIZE[0] - 2 * MARGIN)
            bottom -= picture.get_height() + 6
            screen.blit(picture, (MARGIN, bottom))


def main(story: str = "restaurant") -> None:
    pygame.init()
    game = Game(offbook.load(story))
    screen, clock = pygame.display.set_mode(SIZE), pygame.time.Clock()
    while not pygame.event.peek(pygame.QUIT):
        for event in pygame.event.get(exclude=pygame.QUIT):
            game.handle(event)
        game.update(clock.tick(60) / 1000)
        game.draw(screen)
        pygame.display.flip()
    pygame.quit()


if __name__ == "__main__":
    main(*sys.argv[1:2])
