import asyncio
import os
from concurrent.futures import ThreadPoolExecutor
from operator import call

import pytest

from offbook import OffbookError
from offbook.authoring.worker import Worker
from offbook.studio.derived import Derived


def run(coroutine):
    """In a thread, since Playwright may have a loop running in this one."""
    with ThreadPoolExecutor(1) as pool:
        return pool.submit(asyncio.run, coroutine).result()


def test_a_worker_that_dies_is_reported_and_replaced():
    class Dying:
        def __reduce__(self):
            return os._exit, (1,)

    async def work(worker):
        try:
            with pytest.raises(OffbookError, match="worker-stopped"):
                await worker.run(call, Dying())
            assert await worker.run(callable)
        finally:
            worker.stop()

    run(work(Worker()))


@pytest.mark.parametrize(("superseded", "finished"), [(False, [1, 3]), (True, [3])])
def test_changes_during_work_lead_to_one_more_try(superseded, finished):
    async def work():
        inputs, done, gate = [], [], asyncio.Event()

        async def compute():
            seen = inputs[-1]
            await gate.wait()
            done.append(seen)
            return seen

        derived = Derived(lambda: inputs[-1], compute, superseded)
        for number in (1, 2, 3):
            inputs.append(number)
            derived.poll()
            await asyncio.sleep(0)
        gate.set()
        while not derived.is_fresh:
            derived.poll()
            await asyncio.sleep(0)
        return derived.value, done

    assert run(work()) == (3, finished)
