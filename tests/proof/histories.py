"""Histories: what a user, an outsider and a faulty AWS do, as lists of steps that Hypothesis draws."""

from random import Random

from hypothesis import HealthCheck, Phase, seed, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    precondition,
    rule,
    run_state_machine_as_test,
)

from tests.proof.outsider import NAMESAKES
from tests.proof.parts import PARTS, with_needs
from tests.proof.teams import FLAWS, TEAMS

# Each history has one of these, with what it needs.
CASTS = (
    ("RouteTable",),
    ("SecurityGroupRules", "PlacementGroup"),
    ("BatchJobQueue",),
    ("CloudMapService",),
    ("IAMPolicyAttachment", "IAMRolePolicy"),
    ("IAMInstanceProfile", "BatchJobDefinition"),
    ("ECSService",),
    ("LogsLogStream", "ApiGatewayApiKey"),
    ("SecretsManagerSecret", "LogGroup"),
    ("SSMParameter", "SecretsManagerSecret"),
)
# Those with a tag that an outsider can change. A definition's tags belong to one revision.
_OBSTRUCTABLE = [kind for kind, part in PARTS.items() if part.tagged and not kind.endswith("Definition")]
_BLOCK = 50
_FEWEST_STEPS, _MOST_RULES = 10, 7
_NOVELTY = 0.7
_AT_REST, _SOON_SWEPT = 0.1, 0.5

files = st.sampled_from("ab")
# Around a transition, a lease, the grace period and a message's visibility timeout.
pauses = st.sampled_from((2, 0, 30, 10, 200, 290, 320, 800))
mishaps = st.sampled_from(("overlap", "kill", "lose", "throttle", "deny", "overlap"))
targets = st.tuples(st.sampled_from(("managed", "managed write", "any")), st.integers(0, 5)) | st.tuples(
    st.just("any"), st.sampled_from(range(6, 60))
)
troubles = st.tuples(mishaps, targets, st.sampled_from(("before", "after")), st.sampled_from((1, 2, 3, 8)))
disorders = st.tuples(st.sampled_from(("repeat", "reorder", "lose")), st.integers(0, 4))
aftermaths = st.tuples(st.lists(troubles, max_size=2), st.none() | disorders, pauses)
teams = st.sampled_from(TEAMS)
deeds_of_teams = st.one_of(
    st.tuples(st.sampled_from(("change_port", "add_or_drop_extra", "renumber", "remove_network"))),
    st.tuples(st.just("spoil"), st.sampled_from(FLAWS)),
    st.sampled_from(((), ("red",), ("blue",), TEAMS)).map(lambda shared: ("share", *shared)),
    st.builds(
        lambda team, names: ("ask_for", team, *names),
        teams,
        st.sampled_from((("web", "api"), ("api",), ("web",), ())),
    ),
    st.tuples(st.just("destroy_group"), teams),
)
_OPENING = (("publish",), ("share", *TEAMS), ("ask_for", "red", "web"), ("ask_for", "blue", "web"))


class History(RuleBasedStateMachine):
    """It knows just enough of the files to draw steps that do something."""

    def __init__(self):
        super().__init__()
        self.steps, self.kinds, self.declared = [], [], []

    def add(self, *step, then=None):
        self.steps += [step] if step else []
        if then:
            trouble, disorder, seconds = then
            self.steps += [("trouble", how, *target, when, much) for how, target, when, much in trouble]
            self.steps += [("disorder", *disorder)] if disorder else []
            self.steps.append(("wait", seconds))

    def pick(self, data, kinds=None):
        return data.draw(st.sampled_from(kinds or self.declared))

    @initialize(
        data=st.data(),
        cast=st.sampled_from(CASTS),
        trusting=st.booleans(),
        lag=st.sampled_from((0, 3, 20)),
        then=aftermaths,
    )
    def begin(self, data, cast, trusting, lag, then):
        self.kinds = with_needs(cast)
        self.declared = list(self.kinds)
        self.add("begin", self.kinds, trusting, lag)
        self.add("declare", self.kinds, "a", then=then)
        # The teams make many calls, so they are kept to the small casts.
        if len(self.kinds) <= 3 and data.draw(st.booleans()):
            for deed in data.draw(st.permutations(_OPENING)):
                self.add("teams", *deed, then=data.draw(st.none() | aftermaths))
            for _ in range(data.draw(st.integers(2, 5))):
                self.change_for_teams(data)

    @precondition(lambda self: ("teams", "publish") in self.steps)
    @rule(data=st.data())
    def change_for_teams(self, data):
        self.steps += [("rest",)] if data.draw(st.booleans()) else []
        self.add("teams", *data.draw(deeds_of_teams), then=data.draw(aftermaths))

    @precondition(lambda self: self.declared)
    @rule(data=st.data(), then=aftermaths)
    def edit(self, data, then):
        self.add("edit", self.pick(data), then=then)

    @precondition(lambda self: self.declared)
    @rule(data=st.data(), approving=st.booleans(), then=aftermaths)
    def reshape(self, data, approving, then):
        self.add("reshape", self.pick(data))
        self.steps += [("wait", 10), ("approve",)] if approving else []
        self.add(then=then)

    @precondition(lambda self: self.declared)
    @rule(data=st.data(), adding_first=st.booleans(), gap=st.sampled_from((0, 10, 250)), then=aftermaths)
    def move(self, data, adding_first, gap, then):
        self.add("move", self.pick(data), adding_first, gap, then=then)

    @precondition(lambda self: self.declared)
    @rule(data=st.data(), then=aftermaths)
    def remove(self, data, then):
        kinds = self.declared[self.declared.index(self.pick(data)) :][: data.draw(st.sampled_from((9, 1)))]
        self.declared = [kind for kind in self.declared if kind not in kinds]
        self.add("remove", kinds, then=then)

    @precondition(lambda self: self.declared != self.kinds)
    @rule(file=files, then=aftermaths)
    def declare_again(self, file, then):
        self.add("declare", [kind for kind in self.kinds if kind not in self.declared], file, then=then)
        self.declared = list(self.kinds)

    @rule(data=st.data(), verb=st.sampled_from(("tamper", "destroy", "add_tag")), then=aftermaths)
    def meddle(self, data, verb, then):
        self.add("meddle", verb, self.pick(data, self.kinds))
        self.add("sweep", then=then)

    @precondition(lambda self: "SecretsManagerSecret" in self.declared)
    @rule(cause=st.sampled_from((("edit",), ("meddle", "tamper"))), then=aftermaths)
    def rotate_and_cause_a_write(self, cause, then):
        self.add("rotate")
        self.add(*cause, "SecretsManagerSecret")
        self.add("sweep", then=then)

    @precondition(lambda self: "LogGroup" in self.declared)
    @rule(cause=st.sampled_from((("edit",), ("meddle", "tamper"))), then=aftermaths)
    def change_a_retention(self, cause, then):
        self.add(*cause, "LogGroup")
        self.add("sweep", then=then)

    @precondition(lambda self: set(self.declared) & set(_OBSTRUCTABLE))
    @rule(data=st.data(), editing=st.booleans(), between=aftermaths, then=aftermaths)
    def drift_beside_an_obstacle(self, data, editing, between, then):
        kind = self.pick(data, [kind for kind in self.declared if kind in _OBSTRUCTABLE])
        obstacles = ["refused", "held", "unresolved"] if PARTS[kind].refused else ["held", "unresolved"]
        self.add("obstruct", kind, self.pick(data, obstacles), editing, then=between)
        self.add("tamper_beside")
        self.add("sweep", then=then)

    # It makes the most calls, so it is kept to the small casts, and to once in a history.
    @precondition(lambda self: len(self.kinds) <= 3 and ("gather",) not in self.steps)
    @rule(gaps=st.tuples(pauses, pauses), then=aftermaths)
    def remove_across_namespaces(self, gaps, then):
        self.add("gather")
        self.add("disperse", then=then)
        for gap in gaps:
            self.steps += [("disperse",), ("wait", gap)]

    @precondition(lambda self: set(self.declared) & set(NAMESAKES))
    @rule(data=st.data(), then=aftermaths)
    def reach_for_a_taken_name(self, data, then):
        kind = self.pick(data, [kind for kind in self.declared if kind in NAMESAKES])
        self.add("take_next_name", kind)
        self.add("reshape", kind, then=then)

    @rule(file=files, then=aftermaths)
    def spoil_or_mend(self, file, then):
        self.add("spoil_or_mend", file, then=then)

    @rule(verb=st.sampled_from(("approve", "sweep", "rest")), then=aftermaths)
    def attend(self, verb, then):
        self.add(verb, then=then)

    @precondition(lambda self: self.declared)
    @rule(data=st.data(), verb=st.sampled_from(("rename", "pause_or_resume")), then=aftermaths)
    def operate(self, data, verb, then):
        self.add(verb, self.pick(data), then=then)


def with_losses(number, steps):
    """The same history, in which the state table is lost once or twice."""
    chance, steps = Random(number), list(steps)
    for _ in range(chance.choice((1, 1, 2))):
        loss = [("lose_state", chance.choice((0, 0, 1, 2, 3, 4, 6)))]
        if chance.random() < _AT_REST:
            loss = [("lose_state_at_rest",)]
        elif chance.random() < _SOON_SWEPT:
            loss += [("wait", chance.choice((0, 30, 300))), ("sweep",)]
        at = chance.randint(2, len(steps))
        # A few seconds take the work into its first waits.
        steps[at:at] = [("wait", chance.choice((0, 1, 5, 20))), *loss]
    return steps


def block_of(number, last):
    """The histories that are drawn together with this one, by number, up to `last`."""
    block, drawn, seen = number // _BLOCK, [], set()

    class Enough(BaseException):
        pass

    class Recorded(History):
        def teardown(self):
            runs = set(map(repr, zip(self.steps, self.steps[1:], self.steps[2:], strict=False)))
            fresh = runs - seen
            seen.update(runs)
            # Hypothesis begins with the simplest that it can draw, and follows each with close variants.
            if len(fresh) >= max(_FEWEST_STEPS, _NOVELTY * len(self.steps)):
                drawn.append(self.steps)
            if len(drawn) == min(_BLOCK, last + 1 - block * _BLOCK):
                raise Enough

    options = settings(
        max_examples=100 * _BLOCK,
        stateful_step_count=_MOST_RULES,
        database=None,
        deadline=None,
        phases=[Phase.generate],
        suppress_health_check=list(HealthCheck),
    )
    try:
        run_state_machine_as_test(seed(block)(Recorded), settings=options)
    except Enough:
        return dict(enumerate(drawn, block * _BLOCK))
    raise RuntimeError(f"Hypothesis drew only {len(drawn)} histories")
