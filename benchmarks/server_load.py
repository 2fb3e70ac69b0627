"""Holds 1,000 scenes open at up to 500 calls a second, and watches latency and memory.

Calls come at random times whether or not earlier ones were answered, and a call's latency counts
from when it was due. Every call has a key. A scene that ends, or has had 10 to 50 calls, is deleted
and gives way to a new one, so scenes reach their steady ages within a minute.
For PostgreSQL, see server_kills.py.
"""

import asyncio
import resource
import time
from random import Random
from statistics import quantiles
from tempfile import TemporaryDirectory

import msgspec
import psutil
import uvloop
from corpora import arguments
from serving import Line, empty_database, served

TYPED = {
    "restaurant": [
        *("hi there", "a table for one, please", "can I see a menu?", "what is in the soup?"),
        *("a beer, please", "I'll have the salmon", "this is delicious", "thank you"),
        *("some pie and a coffee", "could I get the bill?"),
    ],
    "dinner": ["hello", "how are you?", "thanks", "what is wrong?", "I agree", "no", "sorry"],
    "village": [
        *("hello", "who is the miller?", "where is the mill?", "what happened?", "thanks"),
        *("have you lived here long?", "who was there that night?", "why would anyone do that?"),
        *("tell me about the river", "did you see anything odd?", "how do I get to the church?"),
        *(
            "what do you do for a living?",
            "is there anyone else I should ask?",
            "I don't beleive you",
        ),
        *("when was that?", "who has the key?", "nice weather we're having", "goodbye for now"),
    ],
}
OPENERS = ["", "", "um, ", "well ", "ok ", "oh, ", "right, ", "hey ", "so ", "hmm "]
CLOSERS = ["", "", " friend", " then", " ...", "!"]  # so that the encoder seldom has a line at hand


class Turn(msgspec.Struct):
    class Item(msgspec.Struct):
        id: str

    menu: list[Item]
    ended: bool
    id: str = ""


class Player:
    """One call in five is typed, two are waits, and two choose from the menu, or else look."""

    def __init__(self, line, lines, chance):
        self.line, self.lines, self.chance = line, lines, chance
        self.id, self.calls, self.most = None, 0, 0

    async def call(self):
        chance = self.chance
        if self.id and (self.calls >= self.most or self.turn.ended):
            await self.line.ask(f"/scenes/{self.id}", method="DELETE")
            self.id = None
        if not self.id:
            reply = await self.line.ask("/scenes", {"seed": chance.randrange(10**6)})
            self.turn = msgspec.json.decode(reply, type=Turn)
            self.id, self.calls, self.most = self.turn.id, 0, chance.randint(10, 50)
            return
        self.calls += 1
        lot = chance.random()
        if lot < 0.4:
            call = {"wait": chance.randint(1, 5)}
        elif lot < 0.8:
            call = (
                {"choose": chance.choice(menu).id} if (menu := self.turn.menu) else {"look": True}
            )
        else:
            call = {"say": "".join(map(chance.choice, (OPENERS, self.lines, CLOSERS)))}
        reply = await self.line.ask(f"/scenes/{self.id}", call | {"key": str(self.calls)})
        self.turn = msgspec.json.decode(reply, type=Turn)


def cpu_time(processes):
    return sum(sum(each.cpu_times()[:2]) for each in processes)


async def measure(process, port, rate, options):
    chance, latencies, pending = Random(1), [], set()
    idle = [
        Player(await Line.to(port), TYPED[options.story], chance) for _ in range(options.scenes)
    ]
    for player in idle:
        await player.call()
        player.most = chance.randint(1, 40)  # so that they do not all end together

    async def call(player, due):
        await player.call()
        latencies.append(time.perf_counter() - due)
        idle.append(player)

    servers = [main := psutil.Process(process.pid), *main.children()]
    memory, count = [], rate * options.seconds
    used, own = cpu_time(servers), time.process_time()
    began = due = time.perf_counter()
    for number in range(1, count + 1):
        due += chance.expovariate(rate)
        while not idle or time.perf_counter() < due:
            await asyncio.sleep(max(due - time.perf_counter(), 0.001))
        pending.add(task := asyncio.create_task(call(idle.pop(0), due)))
        task.add_done_callback(lambda done: done.exception() or pending.discard(done))
        if number % (count // 6) == 0:
            memory.append(f"{sum(x.memory_info().rss for x in servers) / 2**20:.0f}")
    await asyncio.gather(*pending)
    rate, cuts = count / (time.perf_counter() - began), quantiles(latencies, n=100)
    used, own = cpu_time(servers) - used, time.process_time() - own
    print(f"  {rate:.0f} calls/s; p50 {cuts[49] * 1e3:.1f} ms; p99 {cuts[98] * 1e3:.1f} ms")
    print(f"  CPU a call: server {used / count * 1e3:.2f} ms, generator {own / count * 1e3:.2f} ms")
    print(f"  memory at each sixth of the run: {', '.join(memory)} MB")
    print(f"  open at the end: {(await idle[0].line.json('/health'))['open_scenes']:,} scenes")


if __name__ == "__main__":
    parser = arguments(__doc__)
    parser.add_argument("--story", choices=TYPED, default="village")
    parser.add_argument("--database", choices=["sqlite", "postgres"], default="sqlite")
    parser.add_argument("--workers", type=int, default=2)
    parser.add_argument("--scenes", type=int, default=1000)
    parser.add_argument("--rates", type=int, nargs="+", default=[125, 250, 500])
    parser.add_argument("--seconds", type=int, default=60)
    options = parser.parse_args()
    most = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    resource.setrlimit(resource.RLIMIT_NOFILE, (min(most, 8192), most))  # a connection a scene
    print(f"{options.story}, {options.database}, {options.workers} workers, {options.seconds} s")
    for rate in options.rates:
        with (
            TemporaryDirectory() as folder,
            empty_database(options.database, folder) as url,
            served(options.story, url, options.workers) as (process, port),
        ):
            uvloop.run(measure(process, port, rate, options))
