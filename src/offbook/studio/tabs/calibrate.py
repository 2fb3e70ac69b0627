"""Calibrate: how well typicality agrees with people's ratings."""

import re
from functools import partial

from offbook.authoring.ratings import RATINGS
from offbook.norms.calibrate import FEWEST, Calibration, Trial
from offbook.studio import widgets as w
from offbook.studio.drafts import Draft
from offbook.studio.studio import Studio

_METHODS = {"structure": "By structure", "ngrams": "By n-grams, as in the paper"}
_SETTINGS = "offbook.toml"


def draw(studio: Studio, query: dict[str, str]) -> None:
    def state() -> object:
        if not studio.source.is_open_folder or RATINGS not in studio.stamps:
            return None
        return studio.calibration.poll()

    def page() -> None:
        fault, result = studio.calibration.fault, studio.calibration.value
        way = "Go to Sessions", lambda: w.go("sessions")
        if state() is None:
            advice = (
                f"Rate at least {FEWEST} from 1 to 7, some typical and some odd. Offbook then "
                "tunes its typicality to a part of your ratings, and tests it on the rest."
            )
            if not studio.source.is_open_folder:
                advice += " Ratings are kept in a story folder of your own."
            w.empty("tune", "Rate some sessions first", advice, way)
        elif fault and fault.code in ("too-few-ratings", "same-ratings"):
            w.empty("tune", fault.cause.capitalize(), fault.repair, way)
        elif fault:
            with w.box("page"):
                w.diagnostic(fault)
        elif result:
            with w.box("scroll"), w.box("page"):
                _result(studio, *result)
        else:
            w.waiting(lambda: studio.slow.doing or "Calibrating")

    def is_behind() -> bool:
        return bool(state()) and not studio.calibration.is_fresh

    def notice() -> None:
        if is_behind():
            w.text("Calibrating again. What follows is from before the last change.", "banner")

    studio.playtest.reading.poll()
    w.following(is_behind, notice)
    w.following(state, page)


def _result(studio: Studio, result: Calibration, image: str) -> None:
    lede = (
        f"Tuned on {w.count(result.tuned_on, 'session')}, and tested on {result.tested_on} others."
    )
    if agreed := result.agreement:
        lede += f" Raters' weighted kappa is {agreed.kappa:.2f}."
    w.text(f"{lede} {result.effect}", "muted lede")
    for doubt in result.doubts:
        w.text(doubt, "card strong")
    with w.box("bar top"):
        for method, trial in result.trials.items():
            _trial(_METHODS[method], trial, method == result.method)
    with w.box("card"):
        w.picture(image, "Typicality against ratings")
    with w.box("card bar top"):
        w.text(result.toml(), "pre grow")
        w.button(f"Put it in {_SETTINGS}", partial(_use, studio, result), main=True)


def _trial(title: str, trial: Trial, is_best: bool) -> None:
    cells = trial.confusion
    with w.box("card grow"):
        with w.box("bar"):
            w.text(title, "strong grow")
            if is_best:
                w.text("better where tuned", "chip green")
        w.text(f"r = {trial.r:.2f}", "figure")
        with w.box("facts confusion"):
            for heading in ("", "Rated 5 to 7", "Rated 1 to 3"):
                w.text(heading, "muted")
            for cell in ("On script", cells.typical_passed, cells.atypical_passed):
                w.text(cell)
            for cell in ("Off script", cells.typical_flagged, cells.atypical_flagged):
                w.text(cell)


def _use(studio: Studio, result: Calibration) -> None:
    """The change waits in the editor, for the author to read and save."""
    with w.reporting():
        draft = studio.drafts.current(_SETTINGS)
        studio.drafts.edit(_SETTINGS, Draft(draft.base, calibrated(draft.text, result.toml())))
        w.go("edit", file=_SETTINGS)


def calibrated(settings: str, table: str) -> str:
    """Return the text of offbook.toml with the keys of a `[norms]` table in place of its own."""
    found = re.search(r"(?ms)^[ \t]*\[norms\][^\n]*\n?(.*?)(?=^[ \t]*\[|\Z)", settings)
    if not found:
        return f"{settings.rstrip()}\n\n{table}".lstrip()
    keys = "|".join(re.findall(r"(?m)^(\w+) =", table))
    others = re.sub(rf"(?m)^[ \t]*(?:{keys})[ \t]*=.*\n?", "", found[1])
    return settings[: found.start()] + table + others + settings[found.end() :]
