"""The commands and their options. Each calls `konverge.Client` through its module in `commands/`."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer
from typer import Argument, Option
from typer.core import TyperCommand

import konverge
from konverge.client.errors import Error
from konverge_cli import commands, completion
from konverge_cli.examples import epilog
from konverge_cli.exits import reported
from konverge_cli.instance_kinds import with_instance_kinds
from konverge_cli.kubectl_hints import Commands, explaining_options

if TYPE_CHECKING:
    from konverge.client.files.placement import Location

_TIMEOUT = 900
_MANY = "--all | -l LABELS | --source SOURCE | --instance KIND/NAME"
_DEPLOYMENT = "The deployment to talk to. ACCOUNT/REGION/NAME also checks where it is."

app = typer.Typer(
    cls=Commands,
    # Rich's help takes longer to import than all the rest.
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    no_args_is_help=True,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
)


class _Command(TyperCommand):
    def collect_usage_pieces(self, ctx: Any) -> list[str]:
        """Typer cannot spell an argument that has two forms, so each command gives its own usage."""
        return [self.options_metavar or ""]

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        with explaining_options():
            return super().parse_args(ctx, args)


def _command(arguments: str = "") -> Callable[[Callable[..., None]], object]:
    def register(function: Callable[..., None]) -> object:
        usage, examples = f"{arguments} [OPTIONS]".lstrip(), epilog(function.__name__)
        command = reported()(with_instance_kinds(function))
        return app.command(cls=_Command, options_metavar=usage, epilog=examples)(command)

    return register


def _client(deployment: str, timeout: int = _TIMEOUT) -> "konverge.Client":
    from konverge_cli.render.progress import TERMINAL

    return konverge.Client(deployment, timeout=timeout, listener=TERMINAL)


def _or_global(context: typer.Context, value: str) -> str:
    return value or context.find_root().params["deployment"]


def _not_empty(value: str | None) -> str | None:
    if value is not None and not value.strip():
        raise typer.BadParameter("it is empty. Check the variable that it came from.")
    return value


def _show_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"konverge {version('konverge')}")
        raise typer.Exit


_output = partial(Option, "--output", "-o")
_namespace = partial(Option, "--namespace", "-n", metavar="NAME")

Deployment = Annotated[str, Option(metavar="NAME", callback=_or_global, show_default=False, help=_DEPLOYMENT)]
Paths = Annotated[list[str], Argument(metavar="PATH", hidden=True)]
Subject = Annotated[list[str] | None, Argument(hidden=True, autocompletion=completion.kind_first)]
Namespace = Annotated[str | None, _namespace(help="A namespace other than default.")]
Everywhere = Annotated[bool, Option("--all-namespaces", "-A", help="Every namespace.")]
Selector = Annotated[
    str | None,
    Option(
        "--selector",
        "-l",
        metavar="LABELS",
        callback=_not_empty,
        help="Such as 'team=a,tier in (web,db),!old'.",
    ),
]
Source = Annotated[
    str | None,
    Option(
        "--source",
        metavar="SOURCE",
        help="What a source, or a folder of them, declares. `get -o wide` shows sources.",
    ),
]
Instance = Annotated[str | None, Option(metavar="KIND/NAME", help="A blueprint's instance, and its members.")]
Kinds = Annotated[
    str | None,
    Option(metavar="A,B", help="Such as 'VPC,SQS*'. By default, the native kinds and all of Batch's."),
]
Timeout = Annotated[int, Option(metavar="SECONDS", min=0, help="How long to wait.")]
Wait = Annotated[bool, Option("--wait", help="Show progress until everything is Ready.")]
Whole = Annotated[bool, Option("--whole-deployment", help="Every resource, present and future.")]
Yes = Annotated[bool, Option("--yes", "-y", help="Do not ask.")]
Prefix = Annotated[
    str | None,
    Option("--prefix", metavar="PREFIX", help="Where sources go: manifests, or namespaces/<namespace>."),
]
Tenant = Annotated[
    str | None,
    _namespace(help="As this tenant: short for --prefix namespaces/NAME. Others set metadata.namespace."),
]
Project = Annotated[
    str | None,
    Option(
        metavar="NAME",
        help="Groups these files in the bucket. By default, the git repository's or folder's name.",
    ),
]
Prune = Annotated[bool, Option("--prune", help="Drop what these paths no longer declare.")]
Digest = Annotated[
    str | None,
    Option(
        "--plan",
        metavar="DIGEST",
        help="From `konverge plan`: apply only if it still holds, and approve its replacements.",
    ),
]
BlueprintFiles = Annotated[
    list[str] | None,
    Option("--file", "-f", metavar="PATH", help="Take blueprints from here, not from the deployment."),
]
StdinName = Annotated[str | None, Option("--name", metavar="NAME", help="The file name for standard input.")]


@app.callback()
def root(
    deployment: Annotated[
        str, Option(metavar="NAME", envvar="KONVERGE_DEPLOYMENT", help=_DEPLOYMENT)
    ] = "default",
    version: Annotated[
        bool, Option("--version", callback=_show_version, is_eager=True, help="Show the version and exit.")
    ] = False,
) -> None:
    """Keep AWS resources equal to Kubernetes-style manifests, with no cluster.

    New here? `konverge demo` needs no AWS account.
    """


@_command()
def demo() -> None:
    """Watch the whole story in a throwaway sandbox."""
    commands.sandbox.demo()


@_command()
def sandbox(
    port: Annotated[
        int, Option(metavar="N", min=0, max=65535, help="The port on 127.0.0.1; 0 takes a free one.")
    ] = 0,
    target: Annotated[
        str | None, Option(metavar="URL", help="Another emulator, to take the managed resources' calls.")
    ] = None,
    grace: Annotated[
        int | None, Option(metavar="SECONDS", min=0, help="The wait before a removal, instead of 5 minutes.")
    ] = None,
    services: Annotated[
        str, Option(metavar="LIST", help="As the stack's cloudControlServices, such as default,Athena.")
    ] = "default",
) -> None:
    """Run local AWS with konverge in it, until stopped."""
    commands.sandbox.run(port, target, grace, services)


@_command("PATH...")
def validate(
    paths: Paths,
    namespace: Tenant = None,
    strict: Annotated[bool, Option("--strict", help="Fail on warnings too.")] = False,
    output: Annotated[Literal["json"] | None, _output(help="Print the manifests and the problems.")] = None,
    prefix: Prefix = None,
) -> None:
    """Check manifests, offline. A path is a file, a folder, or - for standard input."""
    commands.validate.run(paths, namespace, prefix, strict, as_json=bool(output))


@_command("PATH...")
def render(
    paths: Paths,
    namespace: Tenant = None,
    output: Annotated[Literal["yaml", "json"], _output(help="The format.")] = "yaml",
    prefix: Prefix = None,
) -> None:
    """Print the manifests with their blueprints expanded, offline."""
    commands.validate.print_rendered(paths, namespace, prefix, as_json=output == "json")


@_command("PATH...")
def plan(
    paths: Paths,
    namespace: Tenant = None,
    output: Annotated[
        Literal["json", "markdown"] | None, _output(help="For a program, or a pull request.")
    ] = None,
    prune: Prune = False,
    project: Project = None,
    name: StdinName = None,
    prefix: Prefix = None,
    deployment: Deployment = "",
) -> None:
    """Show what apply would do, and change nothing. Exits 2 for a change, and 1 if one cannot succeed."""
    where: Location = {"namespace": namespace, "prefix": prefix, "project": project, "stdin_name": name}
    commands.changes.report_plan(_client(deployment).plan(paths, prune=prune, **where), output)


@_command("PATH...")
def apply(
    paths: Paths,
    namespace: Tenant = None,
    wait: Wait = False,
    timeout: Timeout = _TIMEOUT,
    prune: Prune = False,
    digest: Digest = None,
    approve: Annotated[
        bool,
        Option(
            "--approve",
            help="Show the plan, ask once, and approve its replacements, data losses and held removals.",
        ),
    ] = False,
    yes: Yes = False,
    project: Project = None,
    name: StdinName = None,
    prefix: Prefix = None,
    deployment: Deployment = "",
) -> None:
    """Check manifests and upload them. A path is a file, a folder, or - for standard input."""
    where: Location = {"namespace": namespace, "prefix": prefix, "project": project, "stdin_name": name}
    applied = _client(deployment, timeout).apply(
        paths,
        wait=wait,
        prune=prune,
        # The plan shows what is dropped, so one question covers both.
        confirm=approve or partial(commands.changes.confirm_drops, yes=yes),
        digest=digest,
        approve=approve and partial(commands.changes.confirm_plan, yes=yes),
        **where,
    )
    commands.changes.report_apply(applied)


@_command("[KIND [NAME]]")
def get(
    subject: Subject = None,
    namespace: Namespace = None,
    everywhere: Everywhere = False,
    selector: Selector = None,
    source: Source = None,
    instance: Instance = None,
    not_ready: Annotated[
        bool, Option("--not-ready", help="Only what is not Ready. Exits 1 if there is any.")
    ] = False,
    expression: Annotated[
        str | None, Option("--query", metavar="JMESPATH", help="Print what this finds in the JSON output.")
    ] = None,
    output: Annotated[
        Literal["json", "yaml", "wide", "text"] | None, _output(help="Instead of the short table.")
    ] = None,
    watch: Annotated[bool, Option("--watch", "-w", help="Keep printing what changes.")] = False,
    deployment: Deployment = "",
) -> None:
    """List resources and their status. A kind may be in any letter case, or plural."""
    query = konverge.Query.of(subject or [], namespace, everywhere, selector, source, instance)
    commands.get.run(
        _client(deployment), query, output, watch=watch, not_ready=not_ready, expression=expression
    )


@_command("KIND NAME")
def describe(subject: Subject = None, namespace: Namespace = None, deployment: Deployment = "") -> None:
    """Show one resource in full."""
    commands.describe.run(_client(deployment), subject or [], namespace)


@_command("[KIND [NAME]]")
def graph(
    subject: Subject = None,
    namespace: Namespace = None,
    everywhere: Everywhere = False,
    selector: Selector = None,
    output: Annotated[Literal["mermaid"] | None, _output(help="Instead of the tree.")] = None,
    deployment: Deployment = "",
) -> None:
    """Draw what uses what, with each one's health. With a name, also draw what uses that one."""
    query = konverge.Query.of(subject or [], namespace, everywhere, selector)
    commands.graph.run(_client(deployment), query, as_mermaid=bool(output))


@_command(f"(PATH... | KIND NAME | {_MANY})")
def delete(
    what: Annotated[
        list[str] | None,
        Argument(metavar="PATH or KIND NAME", hidden=True, autocompletion=completion.path_or_kind),
    ] = None,
    everything: Annotated[bool, Option("--all", help="All that is in the namespace that -n names.")] = False,
    selector: Selector = None,
    source: Source = None,
    instance: Instance = None,
    everywhere: Everywhere = False,
    namespace: Annotated[
        str | None, _namespace(help="The resources' namespace, or the paths' tenant.")
    ] = None,
    wait: Annotated[bool, Option("--wait", help="Show progress until everything is gone.")] = False,
    timeout: Timeout = _TIMEOUT,
    yes: Yes = False,
    project: Project = None,
    name: StdinName = None,
    prefix: Prefix = None,
    deployment: Deployment = "",
) -> None:
    """Remove declarations and their resources, with no grace period."""
    where: Location = {"namespace": namespace, "prefix": prefix, "project": project, "stdin_name": name}
    client, confirm = _client(deployment, timeout), partial(commands.changes.confirm_delete, yes=yes)
    query = None
    if not what or everything or everywhere or (selector, source, instance) != (None, None, None):
        if (project, name, prefix) != (None, None, None):
            raise Error("--project, --name and --prefix go only with paths", "--source chooses by location.")
        query = konverge.Query.of(what or [], namespace, everywhere, selector, source, instance)
        query = commands.requests.chosen(query, everything)
    deleted = client.delete(query or what or [], confirm=confirm, wait=wait, **where)
    commands.changes.report_delete(deleted, finished=wait, query=query)


@_command(f"(KIND NAME | {_MANY})")
def approve(
    subject: Subject = None,
    everything: Annotated[bool, Option("--all", help="All that waits in the namespace.")] = False,
    selector: Selector = None,
    source: Source = None,
    instance: Instance = None,
    namespace: Namespace = None,
    everywhere: Everywhere = False,
    timeout: Timeout = _TIMEOUT,
    yes: Yes = False,
    deployment: Deployment = "",
) -> None:
    """Show what is waiting, and let it go ahead now."""
    query = konverge.Query.of(subject or [], namespace, everywhere, selector, source, instance)
    commands.requests.approve(_client(deployment, timeout), commands.requests.chosen(query, everything), yes)


@_command(f"(KIND NAME | {_MANY})")
def retry(
    subject: Subject = None,
    everything: Annotated[bool, Option("--all", help="All that has failed in the namespace.")] = False,
    selector: Selector = None,
    source: Source = None,
    instance: Instance = None,
    namespace: Namespace = None,
    everywhere: Everywhere = False,
    wait: Wait = False,
    timeout: Timeout = _TIMEOUT,
    deployment: Deployment = "",
) -> None:
    """Try again now what has failed or stalled."""
    query = konverge.Query.of(subject or [], namespace, everywhere, selector, source, instance)
    commands.requests.retry(_client(deployment, timeout), commands.requests.chosen(query, everything), wait)


@_command("(KIND NAME | --all | --whole-deployment) --reason TEXT")
def pause(
    subject: Subject = None,
    reason: Annotated[
        str, Option(metavar="TEXT", show_default=False, help="Why, for whoever reads the status. Required.")
    ] = "",
    duration: Annotated[
        str | None, Option("--for", metavar="TIME", help="Such as 30m or 2h. Otherwise, until resumed.")
    ] = None,
    everything: Annotated[bool, Option("--all", help="All that is in the namespace now.")] = False,
    whole: Whole = False,
    namespace: Namespace = None,
    everywhere: Everywhere = False,
    timeout: Timeout = _TIMEOUT,
    deployment: Deployment = "",
) -> None:
    """Stop all writes to AWS, repairs included."""
    query = commands.requests.scope_of(subject or [], namespace, everywhere, everything, whole)
    commands.requests.pause(_client(deployment, timeout), query, reason, duration)


@_command("(KIND NAME | --all | --whole-deployment)")
def resume(
    subject: Subject = None,
    everything: Annotated[bool, Option("--all", help="All that is paused in the namespace.")] = False,
    whole: Whole = False,
    namespace: Namespace = None,
    everywhere: Everywhere = False,
    timeout: Timeout = _TIMEOUT,
    deployment: Deployment = "",
) -> None:
    """End a pause, so that edits and repairs go on."""
    query = commands.requests.scope_of(subject or [], namespace, everywhere, everything, whole)
    commands.requests.resume(_client(deployment, timeout), query)


@_command("KIND NAME NEW-NAME")
def move(
    subject: Subject = None,
    namespace: Namespace = None,
    destination: Annotated[
        str | None, Option("--to-namespace", metavar="NAME", help="Its new namespace.")
    ] = None,
    timeout: Timeout = _TIMEOUT,
    deployment: Deployment = "",
) -> None:
    """Keep an AWS resource through a rename. Run it before you apply the new name."""
    commands.requests.move(_client(deployment, timeout), subject or [], namespace, destination)


@_command("[KIND [NAME]]")
def history(
    subject: Subject = None,
    namespace: Namespace = None,
    everywhere: Everywhere = False,
    limit: Annotated[int, Option(metavar="N", min=1, max=10**6, help="How many of the latest.")] = 50,
    output: Annotated[Literal["json"] | None, _output(help="Instead of text.")] = None,
    deployment: Deployment = "",
) -> None:
    """Show each change, repair and failure, and its cause."""
    query = konverge.Query.of(subject or [], namespace, everywhere)
    commands.get.history(_client(deployment), query, limit, as_json=bool(output))


@_command("PATH... [KIND NAME]")
def pull(
    paths: Paths,
    namespace: Tenant = None,
    dry_run: Annotated[bool, Option("--dry-run", help="Show the diff, and change nothing.")] = False,
    project: Project = None,
    prefix: Prefix = None,
    deployment: Deployment = "",
) -> None:
    """Write a fix that was made by hand into your files."""
    where: Location = {"namespace": namespace, "prefix": prefix, "project": project}
    commands.pull.run(_client(deployment), paths, dry_run, **where)


@_command("SOURCE")
def rollback(
    source: Annotated[str, Argument(metavar="SOURCE", hidden=True)],
    to: Annotated[
        str | None, Option(metavar="VERSION", help="A version or a commit. By default, the previous version.")
    ] = None,
    list_only: Annotated[bool, Option("--list", help="List its versions, and change nothing.")] = False,
    dry_run: Annotated[bool, Option("--dry-run", help="Show the plan, and change nothing.")] = False,
    namespace: Tenant = None,
    wait: Wait = False,
    timeout: Timeout = _TIMEOUT,
    prune: Prune = False,
    digest: Digest = None,
    yes: Yes = False,
    deployment: Deployment = "",
) -> None:
    """Put back an earlier version of a source, or a deleted one.

    SOURCE is a source's name as history shows it, or the end of one.
    """
    client = _client(deployment, timeout)
    if list_only:
        commands.rollback.list_versions(client, source, namespace)
    elif dry_run:
        planned = client.plan_rollback(source, to=to, namespace=namespace, prune=prune)
        commands.changes.report_plan(planned, None)
    else:
        confirm = partial(commands.rollback.confirm_rollback, yes=yes)
        applied = client.rollback(
            source, to=to, namespace=namespace, wait=wait, prune=prune, confirm=confirm, digest=digest
        )
        commands.rollback.report(applied)


@_command()
def sync(
    wait: Annotated[bool, Option("--wait", help="Wait for the repairs, and report them.")] = False,
    timeout: Timeout = _TIMEOUT,
    deployment: Deployment = "",
) -> None:
    """Check for drift now."""
    commands.requests.sync(_client(deployment, timeout), wait)


@_command()
def export(
    kinds: Kinds = None,
    namespace: Annotated[str | None, _namespace(help="The namespace to put them in.")] = None,
    file: Annotated[
        str | None,
        Option("--from", metavar="FILE", help="A Terraform or Pulumi state, or kubectl's YAML. - is stdin."),
    ] = None,
    stack: Annotated[str | None, Option(metavar="NAME", help="A CloudFormation stack's resources.")] = None,
    tag: Annotated[
        list[str] | None, Option(metavar="KEY=VALUE", help="Only what has this tag. Repeat it for more.")
    ] = None,
    vpc: Annotated[str | None, Option(metavar="ID", help="Only this VPC and what is in it.")] = None,
    deployment: Deployment = "",
) -> None:
    """Print existing resources as manifests that adopt them. It reads your account and region."""
    client = _client(deployment)
    found = client.export(kinds, namespace=namespace, file=file, stack=stack, tags=tag or (), vpc=vpc)
    commands.account.export(found)


@_command()
def leftovers(
    kinds: Kinds = None,
    provider: Annotated[
        str | None, Option(metavar="NAME", help="Look in this AWSProvider's account and region.")
    ] = None,
    deployment: Deployment = "",
) -> None:
    """List what has konverge's tags and no manifest."""
    found = _client(deployment).leftovers(kinds, provider=provider)
    commands.account.leftovers(found, named_kinds=kinds is not None)


@_command()
def smoke(timeout: Timeout = _TIMEOUT, yes: Yes = False, deployment: Deployment = "") -> None:
    """Test your deployment with free resources. It asks first, and deletes them afterwards."""
    commands.smoke.run(_client(deployment, timeout), yes)


@_command("[TEXT]")
def kinds(
    text: Annotated[str, Argument(hidden=True)] = "",
    output: Annotated[Literal["json"] | None, _output(help="Instead of the table.")] = None,
) -> None:
    """List the kinds, or those whose name, group or type holds TEXT."""
    commands.kinds.run(text, as_json=bool(output))


@_command("KIND[.FIELD...]")
def explain(
    subject: Annotated[str, Argument(metavar="KIND", hidden=True, autocompletion=completion.kinds)],
    full: Annotated[bool, Option("--all", help="List every field, not only the required ones.")] = False,
    files: BlueprintFiles = None,
    deployment: Deployment = "",
) -> None:
    """Describe a kind's fields. Only a blueprint's kind needs the deployment, or --file."""
    commands.explain.run(subject, full=full, client=_client(deployment), files=files or [])


@_command("[KIND...]")
def schema(
    subject: Annotated[list[str] | None, Argument(hidden=True, autocompletion=completion.kinds)] = None,
    folder: Annotated[
        str | None, Option("--dir", metavar="FOLDER", help="Write a file for each kind, and all.json.")
    ] = None,
    files: BlueprintFiles = None,
    deployment: Deployment = "",
) -> None:
    """Print a JSON Schema for editors. With no kind, it covers the native and core kinds."""
    commands.schema.run(subject or [], folder, client=_client(deployment), files=files or [])
