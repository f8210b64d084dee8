"""The commands. Each imports what it needs only when it runs, so that all of them start fast."""

import sys

import typer

from tiltgrid.cli import (
    ask,
    backups,
    calibrate,
    controls,
    demo,
    doctor,
    evaluate,
    export,
    extract,
    keys,
    labels,
    master_data,
    model,
    prepare,
    pretrain,
    probe,
    roles,
    schemas,
    serve,
    status,
    submit,
    synth,
    train,
    tryton,
    webhooks,
)
from tiltgrid.cli.formats import printable
from tiltgrid.document.errors import TiltgridError

commands = typer.Typer(
    help="Extract invoices and receipts, here or through the service.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
for command in (
    extract.extract,
    ask.ask,
    serve.serve,
    submit.submit,
    status.status,
    controls.cancel,
    controls.retry,
    controls.reprocess,
    controls.delete,
    master_data.master_data,
    export.export,
    tryton.tryton,
    doctor.doctor,
    prepare.prepare,
    demo.demo,
    roles.api,
    roles.worker,
    roles.migrate,
    probe.probe,
    backups.backup,
    backups.restore,
    labels.labels,
    train.train,
    pretrain.pretrain,
    calibrate.calibrate,
    evaluate.evaluate,
    synth.synth,
):
    commands.command()(command)
commands.add_typer(keys.commands, name="keys")
commands.add_typer(schemas.commands, name="schemas")
commands.add_typer(model.commands, name="model")
commands.add_typer(webhooks.commands, name="webhooks")


def app() -> None:
    try:
        commands(prog_name="tiltgrid")
    except (TiltgridError, OSError) as error:
        from tiltgrid.logs import explained

        lines = map(printable, explained(error).splitlines())
        sys.exit("error: " + "\n".join(lines))
