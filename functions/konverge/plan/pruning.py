"""The revisions that planned updates would deregister. It takes a read that a drift check has no need of."""

from konverge.aws.errors import classified
from konverge.model.abilities import Prunes
from konverge.model.errors import Denied, Failure
from konverge.model.text import some
from konverge.plan.changes import UPDATES, Action
from konverge.plan.simulation import Simulation
from konverge.runtime.deployment import Deployment


def note_pruning(deployment: Deployment, simulation: Simulation) -> None:
    for planned, a in simulation.judged.values():
        if not (planned.action in UPDATES and isinstance(a.kind, Prunes) and a.route):
            continue
        if not (update := a.situation().difference):
            continue
        aws = deployment.accounts.at(a.route.for_reading(), retries=True)
        try:
            with classified():
                planned.pruned = a.kind.pruned_by(aws, update.target, update.live, update.delta)
        except Failure as failure:
            planned.denied = isinstance(failure, Denied)
            planned.becomes(Action.ERROR, f"Its revisions could not be listed: {failure}")
        if count := len(planned.pruned):
            planned.notes.append(
                f"It deregisters {count} revision{'s' * (count > 1)}: {some(planned.pruned)}"
            )
