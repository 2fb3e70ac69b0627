import pytest

from offbook.errors import OffbookError
from offbook.logs.read import read_sessions


@pytest.fixture
def save(tmp_path):
    """Write text or bytes to a file, untouched, and return its path."""

    def save(content, name="log.csv"):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return save


@pytest.fixture
def read(save):
    """Return all the events of a log with the given content."""

    def read(content, name="log.csv"):
        return [e for session in read_sessions([save(content, name)]) for e in session.events]

    return read


@pytest.fixture
def refusal(read):
    """Return the diagnostic for a log with the given content."""

    def refusal(content, name="log.csv"):
        with pytest.raises(OffbookError) as caught:
            read(content, name)
        diagnostic = caught.value.diagnostic
        assert diagnostic.place.file.endswith(name)
        assert diagnostic.repair
        return diagnostic

    return refusal
