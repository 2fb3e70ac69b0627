"""Checking the names that a script's orders give, and marking the beats that wait to be called."""

from collections import Counter
from collections.abc import Collection, Mapping

from msgspec.structs import replace

from offbook.drama.script import Beat, Order, Script, Step, walk
from offbook.errors import Mistakes, OffbookError, unknown
from offbook.facts.language import ALWAYS


def linked(script: Script, parts: Collection[str], mistakes: Mistakes) -> Script:
    """`parts` are the names of all beats and steps, even those that had a mistake."""
    secrets = Counter(secret.id for secret in script.secrets)
    for secret in (each for each in script.secrets if secrets[each.id] > 1):
        cause = f'there are two secrets named "{secret.id}"'
        mistakes.add(OffbookError("duplicate-name", cause, "Join their words.", secret.place))
    steps = {node.id for node in script.nodes() if isinstance(node, Step)}
    aside = steps - {node.id for beat in script.beats for node in walk(beat)}
    orders = [node for node in script.nodes() if isinstance(node, Order)]
    parameters = dict.fromkeys(steps, ()) | {beat.id: beat.parameters for beat in script.beats}
    for order in orders:
        with mistakes.noting():
            if order.verb == "reveal" and order.name not in secrets:
                raise unknown("secret", order.name, secrets, order.place)
            if order.verb in ("go", "do", "skip") and order.name not in parts:
                raise unknown("beat or step", order.name, [*parts, "end", "next"], order.place)
            if order.verb in ("go", "do"):
                _check_call(order, aside, parameters)
    called = {order.name for order in orders if order.verb in ("go", "do")}
    first = next((beat for beat in script.beats if not beat.parameters and not beat.scene), None)
    beats = [
        replace(beat, on_call=_waits(beat, beat is not first and beat.id in called))
        for beat in script.beats
    ]
    return replace(script, beats=tuple(beats))


def _check_call(
    order: Order, aside: Collection[str], parameters: Mapping[str, tuple[str, ...]]
) -> None:
    if order.verb == "go" and order.name in aside:
        cause = f'"{order.name}" is a step of a reaction, and not of a beat'
        raise OffbookError("bad-divert", cause, f"Write: do {order.name}", order.place)
    wanted = parameters.get(order.name)
    if wanted is not None and len(wanted) != len(order.args):
        cause = f"{order.name} takes {len(wanted)} argument{'s' * (len(wanted) != 1)}"
        repair = f"Write: {order.name}" + (f"({', '.join(wanted)})" if wanted else "")
        raise OffbookError(
            "wrong-arguments", f"{cause}, not {len(order.args)}", repair, order.place
        )


def _waits(beat: Beat, is_called: bool) -> bool:
    is_managed = beat.when != ALWAYS or beat.tension is not None or beat.interrupts
    return bool(beat.parameters) or beat.scene == beat.id or (is_called and not is_managed)
