"""The private MinIO."""

from pathlib import Path

from tiltgrid.stack import probes
from tiltgrid.stack.state import LOOPBACK, State
from tiltgrid.stack.supervisor import Program

USER = "tiltgrid"
REGION = "us-east-1"
INBOX = "inbox"


def url(state: State) -> str:
    return f"http://{LOOPBACK}:{state.ports['minio']}"


def program(programs: Path, home: Path, state: State) -> Program:
    folder = home / "minio"
    folder.mkdir(mode=0o700, exist_ok=True)
    address = f"--address={LOOPBACK}:{state.ports['minio']}"
    return Program(
        name="minio",
        # A relative path, as MinIO expands braces and dots in the one it is given.
        command=[programs / "minio", "server", "--quiet", address, "--certs-dir=certs", "data"],
        environment={
            "HOME": str(folder),
            "MINIO_ROOT_USER": USER,
            "MINIO_ROOT_PASSWORD": state.minio_password,
            "MINIO_BROWSER": "off",
            "MINIO_CALLHOME_ENABLE": "off",
            "MINIO_UPDATE": "off",
        },
        options={"cwd": folder},
        probe=lambda: probes.http(f"{url(state)}/minio/health/live"),
    )
