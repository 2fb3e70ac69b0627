"""Recorded sessions, read as moves."""

from collections.abc import Iterator
from typing import NamedTuple

from offbook.moves.learn.lines import Line
from offbook.moves.learn.recordings import Recording, Walk
from offbook.moves.move import END, Move
from offbook.moves.reading import Reader, Reading


class Game(NamedTuple):
    """A recording, with a move for each row, and each line bound and read."""

    recording: Recording
    moves: list[Move]
    lines: list[Line | None]
    readings: list[Reading | None]

    def replay(self) -> Iterator[tuple[Walk, Move]]:
        """Yield each move, and then the end, with the scene as it was before."""
        walk = Walk(self.recording)
        for index, _ in walk:
            yield walk, self.moves[index]
            if reading := self.readings[index]:
                walk.thread.add_line(reading)
        yield walk, END


def game_of(reader: Reader, recording: Recording, lines: list[Line | None]) -> Game:
    game = Game(recording, [], lines, [])
    for row, line in zip(recording.rows, lines, strict=True):
        prompt = game.moves[-1].general if game.moves else ""
        reading = reader.interpret(line.role, line.bound, prompt) if line else None
        game.readings.append(reading)
        game.moves.append(reading.move if reading else Move.of_act(row.event))
    return game
