"""What `cdk` runs. Settings come from its context: cdk.json, or `--context konverge:NAME=VALUE`."""

import os
import sys

from aws_cdk import App, Stack

from konverge_infra.deployed import guard_settings, guard_template
from konverge_infra.options import ForwarderOptions, SpokeOptions, options_in
from konverge_infra.stack import ForwarderStack, KonvergeStack, SpokeStack

app = App()
try:
    options = options_in(app.node.get_all_context())
except ValueError as error:
    sys.exit(str(error))
stack: Stack
if isinstance(options, SpokeOptions):
    stack = SpokeStack(app, options.stack_name, options)
elif isinstance(options, ForwarderOptions):
    stack = ForwarderStack(app, options.stack_name, options)
else:
    stack = KonvergeStack(app, options.stack_name, options)
# CDK names an account only when it has credentials.
if account := os.environ.get("CDK_DEFAULT_ACCOUNT"):
    guard_settings(stack, options, account, os.environ["CDK_DEFAULT_REGION"])
guard_template(stack, options, is_checked=bool(account))
app.synth()
