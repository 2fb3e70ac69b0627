"""Collective memory, made ready for play."""

from offbook.memory.collective import CollectiveMemory
from offbook.memory.retrieval import Retriever
from offbook.memory.thread.policy import Policy
from offbook.memory.turns import Turns


class Recall:
    """Shared by every character in every scene of a story."""

    def __init__(self, memory: CollectiveMemory, keeps_thread: bool) -> None:
        self.retrieve = Retriever(memory)
        self.traces = self.retrieve.traces
        self.trigrams = memory.trigrams
        self.turns = Turns(self.traces)
        self.policy = None
        if keeps_thread and memory.thread:
            self.policy = Policy(memory.thread, self.traces, memory.vocabulary)
