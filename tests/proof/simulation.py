"""Playing a history. Any list of steps can be played, so a failing one can be cut down."""

import time
from collections import Counter, deque
from dataclasses import dataclass

from tests.proof.auditor import MANAGED, Auditor
from tests.proof.crowd import Crowd
from tests.proof.outsider import Outsider
from tests.proof.parts import PARTS, SHAPES, with_needs
from tests.proof.teams import TEAMS, Teams
from tests.proof.user import User, key_of, subject

_REFUSALS = {"throttle": ("ThrottlingException", 400), "deny": ("AccessDeniedException", 403)}
_READS = ("Describe", "Get", "List")
# These steps end the faults and wait, which cannot be done while a worker is stalled.
_CALM_STEPS = ("rest", "obstruct", "gather", "lose_state_at_rest")
# An obstacle stands through these steps. Any other may give konverge a reason not to repair.
_BESIDE_AN_OBSTACLE = ("wait", "sweep", "trouble", "disorder", "tamper_beside")


@dataclass
class Trouble:
    how: str
    among: str
    skip: int
    when: str
    much: int

    def counts(self, service, operation, when):
        moment = self.when if self.how in ("kill", "overlap") else "before"
        managed, read = service in MANAGED, operation.startswith(_READS)
        return (
            when == moment
            and {"any": True, "managed": managed, "managed write": managed and not read}[self.among]
        )


class Simulation:
    """Each step is a method."""

    def __init__(self, lab, steps):
        self._lab, self._steps = lab, deque(steps)
        self._troubles, self._paused, self._overlapping = [], {}, False
        self._lost = False
        """The state table, since the last rest."""

    def run(self):
        """Ends with everything at rest, and then with everything removed."""
        while self._steps:
            self._next()
        self.rest()
        if self._teams.files:
            self._auditor.notes["teams: histories"] += 1
            self._teams.mend()
            self.rest()
            self._teams.remove_network()
            for team in TEAMS:
                self._teams.ask_for(team)
        self.remove(self._kinds)
        self.rest()
        return dict(self._auditor.notes + Counter({"retention: held": len(self._user.losses_seen)}))

    def _next(self):
        verb, *given = self._steps.popleft()
        if verb not in ("begin", *_BESIDE_AN_OBSTACLE):
            self._lift_obstacle()
        getattr(self, verb)(*given)

    def begin(self, kinds, trusting, lag):
        lab, self._kinds, self._lag = self._lab, kinds, lag
        self._user, self._outsider = User(lab, trusting), Outsider(lab.cloud)
        self._crowd, self._teams = Crowd(lab), Teams(lab)
        self._auditor = Auditor(lab, self._user, self._outsider, kinds, self._teams, self._crowd)
        lab.watch(self._at)
        lab.cloud.faults.read_lag(lag)

    # The user

    def declare(self, kinds, file):
        if new := [kind for kind in kinds if kind not in self._user.declared]:
            self._user.write(file, [*self._user.files.get(file, ()), *new])

    def remove(self, kinds):
        for file, held in list(self._user.files.items()):
            if set(held) & set(kinds):
                self._user.write(file, [kind for kind in held if kind not in kinds])

    def edit(self, kind):
        self._user.edit([kind])

    def reshape(self, kind):
        self._user.edit([kind], reshape=bool(PARTS[kind].name))

    def move(self, kind, adding_first, gap):
        user = self._user
        for old in [file for file, held in user.files.items() if kind in held][:1]:
            new = "b" if old == "a" else "a"
            halves = [
                lambda new=new: user.write(new, [*user.files.get(new, ()), kind]),
                lambda old=old: user.write(old, [other for other in user.files[old] if other != kind]),
            ]
            first, second = halves if adding_first else reversed(halves)
            first()
            troubles, self._troubles = self._troubles, [it for it in self._troubles if it.how != "overlap"]
            self._lab.wait(gap)
            self._troubles += [it for it in troubles if it.how == "overlap"]
            second()

    def spoil_or_mend(self, file):
        if held := self._user.files.get(file):
            self._user.spoiled ^= {file}
            self._user.write(file, held)

    def approve(self):
        self._user.approve()

    def pause_or_resume(self, kind):
        if kind in self._paused:
            self._user.ask("resume", resources=[self._paused.pop(kind)])
        elif shown := self._user.shown(kind):
            self._paused[kind] = subject(shown)
            self._user.ask("pause", resources=[subject(shown)], reason="An incident")

    def rename(self, kind):
        """As `konverge move` does it: the files change only once the request is accepted."""
        user = self._user
        if (
            self._overlapping
            or kind in self._paused
            or kind not in user.declared
            or not (shown := self._user.shown(kind))
        ):
            return
        name = f"{user.names[kind]}x"
        self._calm()
        request = user.ask("move", moves=[subject(shown) | {"to": key_of(shown).named(name)}])
        self._lab.wait(200)
        if (answer := user.answer_to(request)) and answer["ok"]:
            self._auditor.notes["renamed a manifest"] += 1
            user.names[kind] = name
            user.rewrite([kind, *(other for other in self._kinds if kind in PARTS[other].needs)])

    def obstruct(self, kind, how, editing):
        """From rest, uploads a manifest that cannot be applied whole, with or without an ordinary edit."""
        self.rest()
        user, part = self._user, PARTS[kind]
        if kind not in user.declared:
            return
        possible = {"refused": part.refused, "held": part.name and not user.trusting}
        how = user.obstacles[kind] = how if possible.get(how) else "unresolved"
        if how == "held":
            user.edit([kind], reshape=True)
        if editing:
            user.edit([kind])
        elif how != "held":
            user.rewrite([kind])

    def _lift_obstacle(self):
        for kind in list(self._user.obstacles):
            self._calm()
            self._auditor.await_repair(kind)
            del self._user.obstacles[kind]
            self._user.rewrite([kind])

    def gather(self):
        """Fills other namespaces."""
        self._calm()
        self._dismiss_crowd()
        self._crowd.gather()

    def disperse(self):
        """Empties one of them."""
        self._crowd.remove_file()

    def _dismiss_crowd(self):
        if self._crowd.files:
            self._auditor.notes["mass removal: across namespaces"] += 1
            self._auditor.notes["mass removal: roles held"] += self._crowd.leave()

    # Others

    def teams(self, verb, *given):
        self._auditor.notes[f"teams: {verb}"] += 1
        getattr(self._teams, verb)(*given)

    def meddle(self, verb, kind):
        getattr(self._outsider, verb)(kind)

    def rotate(self):
        before = dict(self._outsider.rotated)
        self._outsider.rotate("SecretsManagerSecret")
        self._auditor.notes["rotation: by an outsider"] += self._outsider.rotated != before

    def tamper_beside(self):
        """Changes the resource that has an obstacle."""
        for kind, how in self._user.obstacles.items():
            self._outsider.tamper(kind)
            # Cloud Control takes a second.
            self._lab.box.advance(2)
            self._auditor.notes[f"drift: beside what is {how}"] += self._auditor.is_tampered(kind)

    def take_next_name(self, kind):
        self._outsider.take_name(kind, PARTS[kind].name((self._user.editions[kind].shape + 1) % SHAPES))

    # AWS

    def wait(self, seconds):
        self._lab.wait(seconds)

    def sweep(self):
        self._lab.schedule_sweep()

    def disorder(self, how, rounds):
        for _ in range(rounds):
            self._lab.step()
        for poller in self._lab.pollers:
            getattr(poller, how)(self._lab.chance)
        self._auditor.notes[f"events: {how}"] += 1

    def lose_state(self, rounds):
        """After some rounds of work, which may leave it anywhere."""
        for _ in range(rounds):
            self._lab.step()
        self._auditor.note_loss()
        self._lab.lose_state()
        self._lost = True
        self._auditor.notes["state lost: times"] += 1

    def lose_state_at_rest(self):
        """The recovery then has nothing to write to AWS."""
        # An outsider's change through Cloud Control takes a second.
        self._lab.wait(2)
        self.rest()
        self.lose_state(0)
        self._auditor.check_quiet()

    def trouble(self, *given):
        self._troubles.append(Trouble(*given))

    def _at(self, worker, service, operation, when):
        for trouble in [it for it in self._troubles if it.counts(service, operation, when)]:
            trouble.skip -= 1
            if trouble.skip < 0 and trouble in self._troubles and not worker.killed:
                self._troubles.remove(trouble)
                self._auditor.notes[f"calls: {trouble.how}"] += 1
                self._strike(trouble, worker, service, operation)

    def _strike(self, trouble, worker, service, operation):
        faults = self._lab.cloud.faults
        match trouble.how:
            case "kill":
                worker.killed = True
            case "lose":
                faults.lose_response(service, operation, times=trouble.much)
            case "throttle" | "deny":
                faults.refuse(service, operation, *_REFUSALS[trouble.how], times=trouble.much)
            case "overlap":
                self._overlap(worker, trouble.much - 1)

    def _overlap(self, worker, steps):
        """The worker stalls, its messages are delivered again, and the history goes on without it."""
        was, self._overlapping = self._overlapping, True
        for poller in self._lab.pollers:
            poller.repeat(self._lab.chance)
        self._lab.wait(6)
        for _ in range(steps):
            if self._steps and self._needs_no_calm(self._steps[0][0]):
                self._next()
        self._overlapping = was
        if time.time() > worker.deadline:
            self._auditor.notes["calls: timed out"] += 1
            worker.killed = True

    def _needs_no_calm(self, verb):
        if self._user.obstacles:
            return verb in _BESIDE_AN_OBSTACLE
        # A stalled worker would go on without its lease.
        return verb not in (*_CALM_STEPS, "lose_state")

    # Coming to rest

    def _calm(self):
        self._troubles.clear()
        self._lab.cloud.faults.clear()
        self._lab.cloud.faults.read_lag(self._lag)

    def rest(self):
        """The faults end, and the user mends, resumes and completes what they have declared."""
        user = self._user
        self._lift_obstacle()
        self._calm()
        for file in sorted(user.spoiled):
            self.spoil_or_mend(file)
        self.declare(with_needs(user.declared), "a")
        if self._lost:
            self._lost = False
            self._teams.declare_what_was_lost()
            # Until a sweep starts the recovery, the status objects from before look right.
            self._lab.box.sweep()
            if user.ever_paused:
                # A request for a resource that has not been recovered yet is refused.
                self._lab.wait(600)
                self.sweep()
        self._resume_all()
        self._dismiss_crowd()
        # A replacement cannot be expected to finish without its blueprint and its share.
        if self._teams.renumbered:
            self._teams.mend()
        if self._outsider.namesakes:
            self._auditor.come_to_rest(final=False)
            self._auditor.notes["met a namesake"] += 1
            self._outsider.leave()
        self._auditor.come_to_rest()

    def _resume_all(self):
        """Requests can overtake each other, so this waits until every earlier one is answered."""
        if subjects := self._user.ever_paused:
            while not self._user.all_answered():
                self.sweep()
                self._lab.wait(300)
            self._user.ask("resume", resources=subjects)
            self._user.ever_paused, self._paused = [], {}
