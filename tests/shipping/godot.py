"""Godot, with no window, on a copy of the demo's project."""

import os
import shutil
import subprocess
from pathlib import Path

DEMO = Path(__file__).parents[2] / "clients" / "godot"


class Godot:
    def __init__(self, program, folder):
        self.project = folder / "project"
        shutil.copytree(DEMO, self.project, ignore=shutil.ignore_patterns(".godot"))
        shutil.rmtree(self.project / "offbook", ignore_errors=True)
        self._command = [program, "--headless", "--path", self.project]
        self._home = {f"XDG_{x}_HOME": str(folder / x) for x in ("CONFIG", "DATA", "CACHE")}

    def __call__(self, *arguments, **environment):
        done = subprocess.run(
            [*self._command, *arguments],
            input="",
            capture_output=True,
            encoding="utf-8",
            timeout=120,
            env=os.environ | self._home | environment,
        )
        assert "SCRIPT ERROR" not in done.stderr, done.stderr[-3000:]
        return done
