"""tiltgrid tryton"""

from contextlib import closing
from typing import Annotated

import typer


def tryton(
    once: Annotated[bool, typer.Option("--once", help="End when no bill is waiting.")] = False,
    master_data: Annotated[
        bool,
        typer.Option(
            "--master-data", help="Replace our companies and vendors with Tryton's, and end."
        ),
    ] = False,
) -> None:
    """Send approved bills to Tryton, as draft supplier invoices."""
    from tiltgrid.cli.roles import configured
    from tiltgrid.erp.tryton import connector
    from tiltgrid.erp.tryton.master_data import master_data as lists
    from tiltgrid.erp.tryton.rpc import Tryton
    from tiltgrid.erp.tryton.service import Service
    from tiltgrid.erp.tryton.settings import TrytonSettings

    configured()
    with closing(Tryton(TrytonSettings.load())) as erp, closing(Service.from_environment()) as ours:
        if not master_data:
            connector.run(ours, erp, once=once)
            return
        for kind, records in lists(erp).items():
            ours.replace_master_data(kind, records)
            print(f"{kind}: {len(records)}")
