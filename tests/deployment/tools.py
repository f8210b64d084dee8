"""The programs that check and render the deployment's files."""

import os
import shutil
import subprocess
import sysconfig
from pathlib import Path
from tempfile import TemporaryDirectory
from zlib import crc32

import yaml

from tiltgrid.settings import Settings
from tiltgrid.stack.downloads import conda, once

ROOT = Path(__file__).parents[2]
PASSWORDS = {f"{name}_PASSWORD": f"{name}-of-a-test" for name in ("POSTGRES", "REDIS", "MINIO")}
_PACKAGES = ("docker-compose 5.*", "kustomize 5.*")


def attempt(*command, **variables):
    folder = Settings().cache / f"deployment-tools-{crc32(repr(_PACKAGES).encode()):08x}"
    once(folder, "Compose and kustomize", lambda to: conda(to, *_PACKAGES))
    path = os.pathsep.join([str(folder / "bin"), sysconfig.get_path("scripts")])
    return subprocess.run(
        command, cwd=ROOT, env={"PATH": path} | variables, capture_output=True, text=True
    )


def output(*command, **variables):
    ended = attempt(*command, **variables)
    assert ended.returncode == 0, ended.stdout + ended.stderr
    return ended.stdout


def promtool(*arguments):
    """Neither conda-forge nor PyPI has it. Without one on PATH, the distribution's is unpacked."""
    program = shutil.which("promtool") or (
        once(Settings().cache / "promtool", "promtool", _unpack_promtool) / "promtool"
    )
    return output(program, *arguments)


def _unpack_promtool(folder):
    def run(*command):
        subprocess.run(command, cwd=scratch, stdout=2, check=True)

    with TemporaryDirectory() as scratch:
        # With lists of its own, apt needs no root and changes nothing.
        apt = ["apt-get", "-qq", f"-oDir::State::Lists={scratch}", f"-oDir::Cache={scratch}"]
        run(*apt, "update")
        run(*apt, "download", "?name(^promtool$) | ?name(^prometheus$)")
        for package in Path(scratch).glob("*.deb"):
            run("dpkg-deb", "--extract", package, "files")
        folder.mkdir()
        shutil.copy(Path(scratch, "files/usr/bin/promtool"), folder)


def compose_command(*overrides):
    files = (f"--file=docker/{name}" for name in ("compose.yaml", *overrides))
    # Without the developer's own docker/.env.
    return ["docker-compose", f"--env-file={os.devnull}", *files, "--profile=tools", "config"]


def compose_services(*overrides):
    rendered = output(*compose_command(*overrides), **PASSWORDS)
    return yaml.safe_load(rendered.replace("$$", "$"))["services"]


def manifests(folder="ops/kubernetes"):
    return list(yaml.safe_load_all(output("kustomize", "build", folder)))


def pods(resources):
    """Each workload's pod, by the workload's name."""
    workloads = (one for one in resources if one["kind"] in ("Deployment", "Job"))
    return {one["metadata"]["name"]: one["spec"]["template"] for one in workloads}
