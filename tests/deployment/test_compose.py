import re

import pytest

from tests.deployment import tools
from tests.deployment.containers import containers, read_through
from tests.deployment.tools import PASSWORDS, ROOT
from tests.served import bill
from tiltgrid.backups.folder import Folder
from tiltgrid.stack.downloads import POSTGRES_MAJOR

DOCKERFILES = sorted(ROOT.glob("docker/*.Dockerfile"))


@pytest.fixture(scope="module")
def services():
    return tools.compose_services()


def test_the_dockerfiles_pass_hadolint():
    tools.output("hadolint", "--failure-threshold=warning", *DOCKERFILES)


def test_every_image_is_pinned_and_none_runs_as_root(services):
    for service in services.values():
        if build := service.get("build"):
            text = (ROOT / build["dockerfile"]).read_text()
            images, user = re.findall(r"^FROM (\S+)", text, re.M), text.rpartition("\nUSER ")[2]
        else:
            images, user = [service["image"]], service["user"]
        assert user.split()[0] not in ("root", "0", "#")
        assert all(re.search(r":\d+\.\d+", image) for image in images)
    assert f"servers-pg{POSTGRES_MAJOR}/bin" in (ROOT / "docker/service.Dockerfile").read_text()


@pytest.mark.parametrize("name", PASSWORDS)
def test_no_password_has_a_default(name):
    ended = tools.attempt(*tools.compose_command(), **PASSWORDS | {name: ""})
    assert ended.returncode
    assert name in ended.stderr


def test_only_the_api_is_published_and_on_loopback(services):
    ports = {name: one["ports"][0]["host_ip"] for name, one in services.items() if "ports" in one}
    assert ports == {"api": "127.0.0.1"}


def test_the_gpu_override_never_falls_back_to_the_cpu(tmp_path):
    triton = tools.compose_services("compose.gpu.yaml")["triton"]
    assert triton["deploy"]["resources"]["reservations"]["devices"][0]["capabilities"] == ["gpu"]
    with containers(tmp_path) as host:
        ended = host.run(triton["command"], triton["environment"] | {"CUDA_VISIBLE_DEVICES": ""})
    assert ended.returncode
    assert "KIND_GPU but no GPUs" in ended.stdout + ended.stderr


def test_the_containers_commands_and_health_checks_work_together(services, tmp_path):
    def process(name):
        return services[name]["command"], services[name]["environment"]

    def check(name):
        return services[name]["healthcheck"]["test"][1:], services[name]["environment"]

    def start(*names):
        for name in names:
            host.start(name, *process(name))
        for name in names:
            host.wait_for(*check(name))

    with containers(tmp_path) as host:
        for name in services.keys() - {"migrate", "tools"}:
            assert host.run(*check(name)).returncode, f"{name} is healthy before it runs"
        host.start_postgres(PASSWORDS["POSTGRES_PASSWORD"], *process("postgres")[0][1:])
        host.passes(*check("postgres"))
        start("redis", "minio", "triton")
        assert host.run(check("redis")[0], {}).returncode, "Redis asks for no password"
        with host.client(host.passes(*process("migrate"))) as http:
            start("api", "worker")
            job_id = read_through(http, bill())
        backup = [*services["tools"]["entrypoint"], "backup", "/backups/one"]
        host.passes(backup, services["tools"]["environment"])
    assert Folder(tmp_path / "backups/one").original(job_id).read_bytes().startswith(b"%PDF")
