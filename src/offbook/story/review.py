"""The author's last word on learned lines, kept in lines.lock so that it outlasts relearning."""

from pathlib import Path


def read_decisions(folder: Path) -> dict[str, str]:
    return {}
