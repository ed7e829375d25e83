"""One deployment of konverge, built from `konverge.topology`."""

import json
from collections.abc import Sequence

from aws_cdk import Duration, Fn, RemovalPolicy, Stack, Token
from aws_cdk import aws_dynamodb as dynamodb
from aws_cdk import aws_iam as iam
from aws_cdk import aws_lambda as lambda_
from aws_cdk import aws_lambda_event_sources as sources
from aws_cdk import aws_logs as logs
from aws_cdk import aws_scheduler as scheduler
from aws_cdk import aws_ssm as ssm
from constructs import Construct, IConstruct

from konverge import topology
from konverge.model.boundary import hub_boundary_name
from konverge.model.layout import discovery_parameter
from konverge.model.settings import Discovery, Settings, variable
from konverge_infra import boundary, machine, permissions, storage, trail, waivers
from konverge_infra.access import Arns, Role, statements
from konverge_infra.asset import code_for
from konverge_infra.bundle import PLATFORMS
from konverge_infra.destination import BucketDestination
from konverge_infra.monitoring import Monitoring
from konverge_infra.names import role_path
from konverge_infra.options import Options


class Konverge(Construct):
    """`tables`, `queues`, `functions`, `roles` and `log_groups` are keyed by the topology's names."""

    def __init__(self, scope: Construct, id: str, options: Options | None = None) -> None:
        super().__init__(scope, id)
        self.options = options or Options()
        self.tables = {table.name: self._table(table) for table in topology.TABLES}
        # Apart, since SQS can send a queue's message back to where it came from, but not a stream's.
        self.failures = {name: storage.make_failure_queue(self, name) for name in ("queue", "stream")}
        self.queues = {
            it.name: storage.make_queue(self, it, self.failures["queue"]) for it in topology.QUEUES
        }
        self.bucket = storage.make_bucket(self, self.queues[topology.SOURCES.name])
        self.roles = {function.name: self._role(function) for function in topology.FUNCTIONS}
        code = code_for(self, PLATFORMS[self.options.build_for])
        self.log_groups = {function.name: self._log_group(function.name) for function in topology.FUNCTIONS}
        self.functions = {function.name: self._function(function, code) for function in topology.FUNCTIONS}
        deployment, poll = self.options.deployment, self.functions[topology.POLL.name]
        self.roles["machine"] = machine.make_role(self, poll, role_path(deployment, "machine"))
        # Under this prefix, deliveries share one entry in the account's small resource policy for logs.
        name = f"/aws/vendedlogs/states/{topology.machine_name(deployment)}"
        self.log_groups["machine"] = self._log_group("machine", name)
        self.machine = machine.make_machine(
            self, deployment, poll, self.roles["machine"], self.log_groups["machine"]
        )
        self.parameter = self._discovery()
        self.roles["schedule"] = self._schedule_sweeps()
        self.trail_bus = trail.listen(self, self.options, self.functions[topology.TRAIL.name])
        self.monitoring = Monitoring(
            self, "Monitoring", self.options, self.functions, self.queues, self.failures
        )

        self.tenant_boundary = self._tenant_boundary()

        self._managing = {
            function.name: permissions.let_manage(
                self, function, self.roles[function.name], self.options, self._uses(function)
            )
            for function in topology.FUNCTIONS
            if function.managed != "none"
        }

    def grant_admin(self, grantee: iam.IGrantable, *, approve: bool = True) -> None:
        """Lets it declare anything, which is as strong as the reconciler's role and every provider's."""
        self._grant(grantee, "admin", None, approve)

    def grant_tenant(self, grantee: iam.IGrantable, namespace: str, *, approve: bool = True) -> None:
        """Lets it declare and see one namespace. Give a pipeline `approve=False`."""
        self._grant(grantee, "tenant", namespace, approve)

    def grant_reader(self, grantee: iam.IGrantable) -> None:
        """Lets it see every manifest and status, and change nothing."""
        self._grant(grantee, "reader", None, approve=True)

    def grant_planner(
        self, role: iam.IRole, namespace: str | None = None, *, read_roles: Sequence[str] | None = None
    ) -> None:
        """Lets it run `konverge plan`, and change nothing. It may assume `read_roles`, which must trust it.

        Without a namespace it reads what the sweep reads, and `read_roles` defaults to every spoke's.
        """
        self._grant(role, "planner", namespace, approve=True, read_roles=read_roles)
        for policy in () if namespace else self._managing[topology.SWEEP.name]:
            role.add_managed_policy(policy)

    def _grant(
        self,
        grantee: iam.IGrantable,
        role: Role,
        namespace: str | None,
        approve: bool,
        read_roles: Sequence[str] | None = None,
    ) -> None:
        arns = Arns(
            bucket=self.bucket.bucket_arn,
            state_table=self.tables[topology.STATE.name].table_arn,
            inbox_table=self.tables[topology.INBOX.name].table_arn,
            history_table=self.tables[topology.HISTORY.name].table_arn,
            parameter=self.parameter.parameter_arn,
        )
        for statement in statements(role, arns, namespace, approve=approve, read_roles=read_roles):
            added = grantee.grant_principal.add_to_principal_policy(iam.PolicyStatement.from_json(statement))
            if not added.statement_added:
                raise ValueError("grant to a role, user or group that CDK can attach a policy to")

    def _table(self, table: topology.Table) -> dynamodb.ITable:
        if table == topology.STATE and (stream := self.options.restored_state_stream):
            return storage.RestoredTable(self, table, stream).table
        return storage.make_table(self, table)

    def _tenant_boundary(self) -> iam.ManagedPolicy:
        stack = Stack.of(self)
        restored_table = self.options.restored_state_stream.partition("/stream/")[0]
        document = boundary.document(
            stack.partition,
            stack.account,
            None if Token.is_unresolved(stack.stack_name) else stack.stack_name,
            also_denied=[f"{restored_table}*"] if restored_table else (),
        )
        name = hub_boundary_name(self.options.deployment, stack.region)
        return permissions.make_tenant_boundary(self, name, document)

    def _role(self, function: topology.Function) -> iam.Role:
        role = iam.Role(
            self,
            f"{function.name.title()}Role",
            assumed_by=iam.ServicePrincipal("lambda.amazonaws.com"),
            path=role_path(self.options.deployment, function.name),
        )
        allowed = [self._allow(access) for access in function.access]
        if function.managed != "none":
            allowed += permissions.assuming(self.options.provider_roles)
        for statement in allowed:
            role.add_to_policy(statement)
        waivers.wildcards(role, function, self.bucket, self.options.provider_roles)
        return role

    def _allow(self, access: topology.Access) -> iam.PolicyStatement:
        conditions = None
        match access.to:
            case topology.Table(name):
                arn = self.tables[name].table_arn
            case topology.Index(table):
                arn = f"{self.tables[table.name].table_arn}/index/{table.index}"
            case topology.Queue(name):
                arn = self.queues[name].queue_arn
            case topology.Objects(prefix):
                arn = self.bucket.arn_for_objects(f"{prefix}*")
            case "bucket":
                arn = self.bucket.bucket_arn
            case "machine":
                arn = machine.machine_arn(self, self.options.deployment)
            case "bus":
                arn = Stack.of(self).format_arn(service="events", resource="event-bus/default")
                conditions = {"ForAllValues:StringEquals": {"events:source": topology.EVENT_SOURCE}}
        return iam.PolicyStatement(actions=list(access.actions), resources=[arn], conditions=conditions)

    def _uses(self, function: topology.Function) -> permissions.Uses:
        uses: list[tuple[IConstruct, tuple[str, ...]]] = [
            (self.log_groups[function.name], permissions.LOGGING)
        ]
        for trigger in function.triggers:
            if isinstance(trigger, topology.QueueTrigger):
                uses.append((self.queues[trigger.queue.name], permissions.RECEIVING))
        for access in function.access:
            match access.to:
                case topology.Table(name) | topology.Index(topology.Table(name)):
                    uses.append((self.tables[name], access.actions))
                case topology.Queue(name):
                    uses.append((self.queues[name], access.actions))
                case topology.Objects() | "bucket":
                    uses.append((self.bucket, access.actions))
                case "machine":
                    uses.append((self.machine, access.actions))
        return uses

    def _function(self, function: topology.Function, code: lambda_.Code) -> lambda_.Function:
        target, role = PLATFORMS[self.options.build_for], self.roles[function.name]
        log_group = self.log_groups[function.name]
        log_group.grant_write(role)
        made = lambda_.Function(
            self,
            function.name.title(),
            description=f"konverge {self.options.deployment}: {function.name}",
            code=code,
            handler=function.handler,
            runtime=lambda_.Runtime(f"python{target.python}", lambda_.RuntimeFamily.PYTHON),
            architecture=lambda_.Architecture.ARM_64 if target.arm else lambda_.Architecture.X86_64,
            memory_size=function.memory_mb,
            timeout=Duration.seconds(function.timeout_seconds),
            role=role,
            log_group=log_group,
            # Functions requeue their own work, and Lambda would cut that off after about 16 rounds.
            recursive_loop=lambda_.RecursiveLoop.ALLOW,
            environment={
                **{variable(name): str(value) for name, value in self._settings()},
                **topology.ENVIRONMENT,
                "POWERTOOLS_SERVICE_NAME": function.name,
                "POWERTOOLS_METRICS_NAMESPACE": topology.METRICS_NAMESPACE,
            },
            events=[self._event_source(trigger) for trigger in function.triggers],
        )
        waivers.dependency_on_role(made)
        return made

    def _log_group(self, owner: str, name: str | None = None) -> logs.LogGroup:
        group = logs.LogGroup(
            self, f"{owner.title()}Logs", log_group_name=name, removal_policy=RemovalPolicy.DESTROY
        )
        # Python's RetentionDays has names but no numbers.
        resource = group.node.default_child
        assert isinstance(resource, logs.CfnLogGroup)
        resource.retention_in_days = self.options.log_retention_days
        return group

    def _settings(self) -> Settings:
        return Settings.model_validate(
            {
                **self.options.model_dump(include=set(Settings.model_fields)),
                "account": Stack.of(self).account,
                "region": Stack.of(self).region,
                "bucket": self.bucket.bucket_name,
                "state_machine": machine.machine_arn(self, self.options.deployment),
                "cloud_control_services": self.options.cloud_control_setting,
                # The random end of the stack's id: it is free, and lasts as long as the stack.
                "digest_key": Fn.select(2, Fn.split("/", Stack.of(self).stack_id)),
                "default_tags_json": json.dumps(self.options.default_tags),
                **{f"{name}_table": table.table_name for name, table in self.tables.items()},
                **{f"{name}_queue": queue.queue_url for name, queue in self.queues.items()},
            }
        )

    def _event_source(self, trigger: topology.QueueTrigger | topology.StreamTrigger) -> lambda_.IEventSource:
        if isinstance(trigger, topology.QueueTrigger):
            return sources.SqsEventSource(
                self.queues[trigger.queue.name],
                batch_size=trigger.batch_size,
                max_concurrency=trigger.max_concurrency,
                report_batch_item_failures=True,
            )
        return sources.DynamoEventSource(
            self.tables[trigger.table.name],
            # LATEST would miss what is written while the trigger is being created.
            starting_position=lambda_.StartingPosition.TRIM_HORIZON,
            batch_size=trigger.batch_size,
            filters=[{"pattern": json.dumps(pattern)} for pattern in trigger.filters] or None,
            retry_attempts=topology.STREAM_RETRIES,
            max_record_age=Duration.seconds(topology.STREAM_MAX_AGE_SECONDS),
            bisect_batch_on_error=True,
            on_failure=BucketDestination(self.bucket)
            if trigger.saves_batches
            else sources.SqsDlq(self.failures["stream"]),
            report_batch_item_failures=True,
        )

    def _schedule_sweeps(self) -> iam.Role:
        """Returns the role that the schedule sends with."""
        queue, minutes = self.queues[topology.SWEEPS.name], self.options.sweep_minutes
        send = iam.PolicyStatement(actions=["sqs:SendMessage"], resources=[queue.queue_arn])
        role = iam.Role(
            self,
            "ScheduleRole",
            path=role_path(self.options.deployment, "schedule"),
            assumed_by=iam.ServicePrincipal(
                "scheduler.amazonaws.com",
                conditions={"StringEquals": {"aws:SourceAccount": Stack.of(self).account}},
            ),
            inline_policies={"send": iam.PolicyDocument(statements=[send])},
        )
        scheduler.CfnSchedule(
            self,
            "Schedule",
            schedule_expression=f"rate({minutes} {'minute' if minutes == 1 else 'minutes'})",
            flexible_time_window=scheduler.CfnSchedule.FlexibleTimeWindowProperty(mode="OFF"),
            target=scheduler.CfnSchedule.TargetProperty(
                arn=queue.queue_arn,
                role_arn=role.role_arn,
                input=topology.SCHEDULED_SWEEP,
                # The next sweep is the retry. By default an outage would pile up a day of them.
                retry_policy=scheduler.CfnSchedule.RetryPolicyProperty(
                    maximum_event_age_in_seconds=60 * minutes
                ),
            ),
        )
        return role

    def _discovery(self) -> ssm.StringParameter:
        settings = self._settings()
        return ssm.StringParameter(
            self,
            "Discovery",
            parameter_name=discovery_parameter(settings.deployment),
            description="Where this konverge deployment takes manifests",
            string_value=Discovery.of(settings).model_dump_json(),
        )
