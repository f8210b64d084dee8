"""The private Triton: the server from NVIDIA's nvidia-pytriton wheel, with its Python backend."""

import hashlib
import os
import platform
import shutil
import signal
import sys
import sysconfig
import venv
from pathlib import Path

from tiltgrid.folders import TRITON_MODELS
from tiltgrid.settings import Settings, model_environment
from tiltgrid.stack import downloads, probes
from tiltgrid.stack.state import LOOPBACK, State
from tiltgrid.stack.supervisor import Program

_WHEEL_VERSION = "0.7.0"
_NUMPY = "numpy==1.26.4"  # With NumPy 2, this build's Python backend returns empty tensors.
_PYTHON = sysconfig.get_python_version()
_LIBRARIES = Path(sysconfig.get_config_var("LIBDIR"))


def obstacle() -> str | None:
    """Why this build of Triton cannot run here, if it cannot."""
    libc, version = platform.libc_ver()
    if libc != "glibc" or [int(part) for part in version.split(".")[:2]] < [2, 35]:
        return "it needs Linux with glibc 2.35 or later"
    if _PYTHON not in ("3.11", "3.12"):
        return "it needs Python 3.11 or 3.12"
    if not (_LIBRARIES / f"libpython{_PYTHON}.so.1.0").exists():
        return f"it needs libpython{_PYTHON}.so.1.0 in {_LIBRARIES}"
    return None


def url(state: State) -> str:
    return f"{LOOPBACK}:{state.ports['triton']}"


def metrics_url(state: State) -> str:
    return f"http://{LOOPBACK}:{state.ports['triton_metrics']}/metrics"


def installed(cache: Path) -> Path:
    return downloads.once(cache / f"triton-{_WHEEL_VERSION}-py{_PYTHON}", "Triton", _install)


def program(settings: Settings, state: State) -> Program:
    wheels = installed(settings.cache)
    server = wheels / "pytriton" / "tritonserver"
    folder = settings.home / "triton.generated"
    shutil.rmtree(folder, ignore_errors=True)
    _make_python(folder / "python", wheels / "numpy1")
    _make_repository(folder / "models", _instances(settings))
    shared_memory = f"tiltgrid_{hashlib.sha256(bytes(settings.home)).hexdigest()[:12]}_"
    return Program(
        name="triton",
        command=[
            server / "bin" / "tritonserver",
            f"--model-repository={folder / 'models'}",
            f"--backend-directory={server / 'backends'}",
            f"--backend-config=python,shm-region-prefix-name={shared_memory}",
            "--disable-auto-complete-config",
            "--allow-http=false",
            "--allow-gpu-metrics=false",
            f"--grpc-address={LOOPBACK}",
            f"--grpc-port={state.ports['triton']}",
            f"--metrics-address={LOOPBACK}",
            f"--metrics-port={state.ports['triton_metrics']}",
        ],
        environment=model_environment()
        | {
            "PATH": _prepend(folder / "python" / "bin", "PATH"),
            "LD_LIBRARY_PATH": _prepend(_LIBRARIES, "LD_LIBRARY_PATH"),
            "AWS_EC2_METADATA_DISABLED": "true",
        },
        stop_signal=signal.SIGKILL,  # It holds no data, and takes many seconds to end cleanly.
        grace_seconds=0,
        shared_memory=shared_memory,
        needs_children=True,
        probe=lambda: probes.triton(url(state)),
    )


def _instances(settings: Settings) -> int:
    # Each instance has one thread, and a worker sleeps while its pages are with Triton, so the
    # two models together about fill the cores that their workers leave.
    return settings.triton_instances or min(max(settings.workers // 2, 1), 8)


def _install(folder: Path) -> None:
    downloads.pip(folder, f"nvidia-pytriton=={_WHEEL_VERSION}")
    downloads.pip(folder / "numpy1", _NUMPY)
    server = folder / "pytriton" / "tritonserver"
    stub = server / "python_backend_stubs" / _PYTHON / "triton_python_backend_stub"
    shutil.copy(stub, server / "backends" / "python")


def _make_python(folder: Path, numpy: Path) -> None:
    """An environment that sees the old NumPy first, and then all that this one sees."""
    venv.create(folder, symlinks=True)
    sites = [path for path in sys.path if Path(path).name in ("site-packages", "dist-packages")]
    lines = [f"import site; site.addsitedir({path!r})\n" for path in (str(numpy), *sites)]
    (folder / "lib" / f"python{_PYTHON}" / "site-packages" / "app.pth").write_text("".join(lines))


def _make_repository(folder: Path, instances: int) -> None:
    shutil.copytree(TRITON_MODELS, folder, copy_function=shutil.copyfile)
    for model in ("bert_encoder", "grid_cnn", "tilt"):
        with (folder / model / "config.pbtxt").open("a") as config:
            config.write(f"instance_group {{ count: {instances} }}\n")


def _prepend(folder: Path, variable: str) -> str:
    return os.pathsep.join(filter(None, [str(folder), os.environ.get(variable)]))
