"""Fetching packages from conda-forge, or from the mirror that `OFFBOOK_CONDA_MIRROR` names."""

import asyncio
import os
import sys
from collections.abc import Awaitable, Callable, Collection, Coroutine, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from shutil import copyfile
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, BinaryIO, TypeVar
from urllib.parse import urlsplit
from urllib.request import url2pathname

if TYPE_CHECKING:
    from rattler import RepoDataRecord

T = TypeVar("T")

MIRROR = "OFFBOOK_CONDA_MIRROR"
_TRIES = 3
_PATIENCE = 20.0  # seconds in which a server must send something
_FOR_THE_INDEX = 15  # times that: a mirror's index can be one file of 50 MB, and shows no progress


class NotFetched(Exception):
    """Its text is the cause."""


def fetch(
    platform: str,
    specs: Sequence[str],
    into: Path,
    also: Collection[str] = (),
    system: Mapping[str, str] | None = None,
) -> dict[str, str]:
    """Unpack each package into a folder of its name, and return their versions.

    Of the packages that `specs` depend on, only those in `also` are taken. With `system`, which
    has versions such as `{"__osx": "11"}`, they are the newest that run together on it.
    """
    with TemporaryDirectory() as work:
        return _run(_fetch(platform, specs, into, also, system, Path(work)))


def _run(work: Coroutine[object, object, T]) -> T:
    try:
        asyncio.get_running_loop()
    except RuntimeError:
        return asyncio.run(work)
    with ThreadPoolExecutor(1) as pool:  # a notebook's thread has a loop of its own
        return pool.submit(asyncio.run, work).result()


async def _fetch(
    platform: str,
    specs: Sequence[str],
    into: Path,
    also: Collection[str],
    system: Mapping[str, str] | None,
    work: Path,
) -> dict[str, str]:
    names = {*also, *(spec.split()[0] for spec in specs)}
    versions = {}
    for record in await _retried(partial(_choose, platform, specs, system, work)):
        if (name := record.name.normalized) in names:
            await _retried(partial(_unpack, record, work / record.file_name, into / name))
            versions[name] = str(record.version)
    return versions


async def _retried(attempt: Callable[[], Awaitable[T]]) -> T:
    cause = ""
    for number in range(_TRIES):
        await asyncio.sleep(number * _PATIENCE / 20)
        try:
            return await attempt()
        except TimeoutError:
            cause = "the server or a proxy stopped answering"
        except Exception as error:  # rattler's errors share no base class
            cause = " ".join(str(error).split())
    raise NotFetched(f"{cause}, in {_TRIES} tries")


async def _choose(
    platform: str, specs: Sequence[str], system: Mapping[str, str] | None, work: Path
) -> "list[RepoDataRecord]":
    import rattler

    mirror = os.environ.get(MIRROR) or "conda-forge"
    channel = rattler.Channel(Path(mirror).resolve().as_uri() if Path(mirror).exists() else mirror)
    await _knock(channel.base_url)
    gateway = rattler.Gateway(work / "index", show_progress=sys.stderr.isatty())
    subdirs = [rattler.Subdir(each) for each in dict.fromkeys([platform, "noarch"])]
    async with asyncio.timeout(_PATIENCE * _FOR_THE_INDEX):
        if system is not None:
            has = [
                rattler.GenericVirtualPackage(
                    rattler.PackageName(name), rattler.Version(version), rattler.BuildString("0")
                )
                for name, version in system.items()
            ]
            return await rattler.solve([channel], specs, gateway, subdirs, virtual_packages=has)
        newest = []
        for spec in specs:
            found = await gateway.query([channel], subdirs, [spec], recursive=False)
            if not (records := [record for records in found for record in records]):
                raise LookupError(f"the channel has no {spec}")
            newest.append(max(records, key=lambda record: record.version))
        return newest


async def _knock(channel: str) -> None:
    """Find out quickly that a server is silent, before the long wait for its index."""
    from rattler.networking import Client
    from rattler.package_streaming import download_bytes

    try:
        async with asyncio.timeout(_PATIENCE):
            await download_bytes(Client(), f"{channel}noarch/repodata_shards.msgpack.zst")
    except TimeoutError:
        raise
    except Exception:  # any answer will do, and a mirror need not have that file
        return


async def _unpack(record: "RepoDataRecord", archive: Path, folder: Path) -> None:
    from rattler.package_streaming import extract

    if (address := urlsplit(record.url)).scheme == "file":
        copyfile(url2pathname(f"//{address.netloc}" * bool(address.netloc) + address.path), archive)
    else:
        await _download(record, archive)
    if extract(archive, folder)[0] != record.sha256:
        raise ValueError("the download is damaged")


async def _download(record: "RepoDataRecord", archive: Path) -> None:
    """A slow download may take as long as it needs. One that has stalled may not."""
    from rattler.networking import Client
    from rattler.package_streaming import download_to_writer

    with archive.open("wb") as file:
        writer = Download(file, record.size or 0)
        task = asyncio.ensure_future(download_to_writer(Client(), record.url, writer))
        try:
            had = 0
            while not (await asyncio.wait([task], timeout=_PATIENCE))[0]:
                if had == (had := file.tell()):
                    raise TimeoutError
            task.result()
        finally:
            task.cancel()


class Download:
    """A file that reports how full it is: in place on a terminal, and by tenths in a log."""

    def __init__(self, file: BinaryIO, size: int) -> None:
        self._file, self._size, self._shown = file, max(size, 1), -1

    def write(self, chunk: bytes) -> int:
        written = self._file.write(chunk)
        step = 1 if sys.stderr.isatty() else 10
        percent = min(100 * self._file.tell() // self._size, 100) // step * step
        if percent > self._shown:
            self._shown = percent
            end = "\r" if step == 1 and percent < 100 else "\n"
            report = f"Downloading {self._size / 1e6:.0f} MB: {percent}%"
            print(report, end=end, file=sys.stderr, flush=True)
        return written
