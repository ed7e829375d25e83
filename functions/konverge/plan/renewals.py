"""The users that a plan cannot rule out, since nobody has said which status fields an update changes."""

from konverge.model.abilities import Generated
from konverge.model.data import grouped
from konverge.model.text import some
from konverge.model.unknown import holds_unknown
from konverge.plan.changes import UPDATES
from konverge.plan.simulation import Simulation


def note_renewals(simulation: Simulation) -> None:
    judged = simulation.judged
    updated = {key for key, (planned, _) in judged.items() if planned.action in UPDATES and planned.fields}
    users = grouped(
        (output, key.label)
        for key, record in simulation.records.items()
        if not record.leaving
        for output, value in (judged[key].seen.resolved if key in judged else record.state.resolved).items()
        if output.path and output.key in updated and not holds_unknown(value)
    )
    for (key, path), labels in sorted(users.items()):
        planned, a = judged[key]
        if isinstance(a.kind, Generated) and a.kind.may_renew(path):
            planned.notes.append(
                f"Its status field {path} may change too, and with it {some(sorted(labels))}"
            )
