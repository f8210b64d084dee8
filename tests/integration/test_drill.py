"""The short form of ops/drill.py: each fault once, in the middle of jobs."""

from ops.drill import drill_on
from ops.faults import FAULTS


def test_no_fault_loses_doubles_or_fails_a_document(stack):
    with drill_on(stack, lease_seconds=5, hung_seconds=3600) as drill:
        for fault in FAULTS:
            drill.suffer(fault, ["xml"] * 8, held=True)
        assert drill.audit() == {"sound": len(drill.sent)}
