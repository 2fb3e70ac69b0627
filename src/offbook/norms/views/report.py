"""The report: one page that needs no network and no other file."""

from base64 import b64encode
from collections.abc import Callable, Iterable, Sequence
from hashlib import sha256
from importlib.resources import files

import msgspec

from offbook.errors import missing_extra
from offbook.events import Session
from offbook.norms.graph import View, plan_network, roles_of
from offbook.norms.model import Norms
from offbook.norms.reasons import percent
from offbook.norms.views.browser import BLANK, Masker, browse
from offbook.norms.views.charts import growth_chart
from offbook.norms.views.clusters import hidden_objects
from offbook.norms.views.drawing import as_image, render, to_dot
from offbook.words.privacy import Privacy, Usage

MAX_GRAPHS = 8
MAX_SESSIONS = 5000  # that a page can hold; beyond it, the least and the most typical
SHOWN_ACTIONS = 40


def report_html(
    norms: Norms,
    sessions: Sequence[Session] = (),
    *,
    title: str = "Plan network",
    trust_logs: bool = False,
    names: Sequence[str] = (),
    progress: Callable[[Sequence[Session]], Iterable[Session]] = iter,
) -> str:
    """Return the page. Unless `trust_logs`, it holds nothing that the privacy rule withholds.

    `names` are those that the story's author has written.
    """
    with missing_extra("report"):
        import jinja2 as jinja
    usage = None
    if not trust_logs:
        usage = Usage()
        for session in sessions:
            usage.count(session)
    privacy = Privacy(usage, sessions, names)
    masker = Masker(norms, privacy)
    networks = [plan_network(norms, View(role)) for role in [*roles_of(norms)[:MAX_GRAPHS], None]]
    # The clearest picture of one role is the best to open on.
    networks.sort(key=lambda network: (network.view.role is None, -sum(network.edges.values())))
    objects = hidden_objects(norms)
    dots = {x.view.role or "All roles": to_dot(x, (), masker.label, objects) for x in networks}
    graphs = {name: as_image(render(dot, "svg")) for name, dot in dots.items()}
    growth = as_image(growth_chart(norms.growth))
    browser = browse(norms, progress(sessions), masker)
    del browser.sessions[MAX_SESSIONS // 2 : -MAX_SESSIONS // 2]

    actions = [norms.actions[number] for number in range(min(len(norms.actions), SHOWN_ACTIONS))]
    if norms.trusted:
        actions = [action.masked(privacy) for action in actions]
    assets = files(__package__)
    script = assets.joinpath("report.js").read_text("utf-8")
    environment = jinja.Environment(autoescape=True, undefined=jinja.StrictUndefined)
    environment.filters["percent"] = percent
    page: str = environment.from_string(assets.joinpath("report.html").read_text("utf-8")).render(
        title=title,
        norms=norms,
        label=lambda step: masker.label(norms.repertoire.steps[step]),
        blank=None if trust_logs else BLANK,
        graphs=graphs,
        growth=growth,
        actions=zip(actions, norms.actions.entries, strict=False),
        browser=browser,
        data=msgspec.json.encode(browser).decode().replace("<", "\\u003c"),
        style=assets.joinpath("report.css").read_text("utf-8"),
        script=script,
        script_hash=b64encode(sha256(script.encode()).digest()).decode(),
    )
    return page
