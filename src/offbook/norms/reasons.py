"""Findings in plain words."""

from collections.abc import Callable

from offbook.norms.model import Finding, Step

Label = Callable[[Step], str]


def explain(finding: Finding, label: Label = str) -> str:
    """Return why a finding is odd. It points at a line by its index, and never quotes a player."""
    step = Step.named(finding.step)
    this = f'"{label(step)}"' if step.verb else f"a line from {step.role}"
    at = f"(event {finding.index})"
    others = [Step.named(name) for name in finding.others]
    match finding.check:
        case "rare" if not finding.norm:
            return f"{this} {at}, which no recorded session does"
        case "rare":
            return f"{this} {at}, which {percent(finding.norm)} of sessions do"
        case "missing" | "scenario":
            least = "at least " if len(others) > 1 and finding.norm < 0.995 else ""
            share = f"{least}{percent(finding.norm)} of sessions" + " like it" * (
                finding.check == "scenario"
            )
            return f"ended without {_listed(others, label)}, which {share} have"
        case "early":
            share = f"{percent(finding.norm)} of sessions"
            return f"{this} {at} came before {_listed(others, label)}, which comes first in {share}"
        case "count":
            what = this if step.verb else f'lines like "{label(step)}"'
            return f"{what} {finding.times} times {at}, where up to {finding.norm:.0f} is usual"
        case "loop":
            what = this if finding.norm == 1 else f"the same {finding.norm:.0f} events"
            return f"looped: {what} {finding.times} times running {at}"
        case "talk":
            lines = f"{finding.times} of {finding.norm:.0f} lines"
            return (
                f"unusual talk: {lines} are unlike what players say, the last from {step.role} {at}"
            )
        case "step" if not others:
            return f"{this} {at} came where sessions usually end"
        case "step":
            fault = "was out of place" if others[0].role == step.role else "was out of turn"
            return f"{this} {at} {fault}: {_listed(others, label)} was expected"
        case "ending":
            expected = f": {_listed(others, label)} was expected" if others else ""
            return (
                f"stopped short {at}, where {percent(finding.norm)} of sessions would end{expected}"
            )


def percent(share: float) -> str:
    """Return a share without rounding it to none or all."""
    if 0 < share < 0.01:
        return "under 1%"
    return f"{min(share, 0.99) if share < 1 else 1:.0%}"


def _listed(steps: list[Step], label: Label) -> str:
    """Name up to three steps: acts before lines, and of many, the first and the last."""
    acts = [step for step in steps if step.verb] or steps
    named = [f'"{label(step)}"' for step in (acts if len(acts) <= 3 else [acts[0], *acts[-2:]])]
    if rest := len(steps) - len(named):
        named.append(f"{rest} more")
    return " and ".join(filter(None, [", ".join(named[:-1]), named[-1]]))
