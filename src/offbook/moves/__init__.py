"""One model of moves: kinds of line, the thread of a scene, and the forecast of what comes next."""
