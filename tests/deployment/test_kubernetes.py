import re
import shutil
from contextlib import closing
from uuid import uuid4

import pytest
import trustme
import yaml

from tests.deployment import tools
from tests.deployment.containers import containers, read_through
from tests.deployment.tools import ROOT
from tests.served import bill
from tiltgrid.jobs import readiness
from tiltgrid.jobs.backends import Backends
from tiltgrid.settings import Settings

SECRET = {
    "POSTGRES_PASSWORD": "postgres-of-a-test",
    "REDIS_PASSWORD": "redis-of-a-test",
    "TILTGRID_S3_ACCESS_KEY": "tiltgrid",
    "TILTGRID_S3_SECRET_KEY": "minio-of-a-test",
}


@pytest.fixture(scope="module")
def resources():
    return tools.manifests()


def test_the_overlay_of_the_docs_fits_the_schemas_of_kubernetes(tmp_path):
    shutil.copytree(ROOT / "ops/kubernetes", tmp_path / "ops/kubernetes")
    overlay = re.search(r"```yaml\n(.*?)```", (ROOT / "docs/deployment.md").read_text(), re.S)[1]
    (tmp_path / "site").mkdir()
    (tmp_path / "site/kustomization.yaml").write_text(overlay)
    built = tools.manifests(tmp_path / "site")
    (tmp_path / "all.yaml").write_text(yaml.safe_dump_all(built))
    checked = tools.output("kubernetes-validate", "--strict", tmp_path / "all.yaml")
    assert checked.count(" passed for ") == len(built), checked
    assert container(built, "api")["image"].startswith("registry.example.com/")
    assert "db.example.com" in process(built, "api")[1]["TILTGRID_DATABASE_URL"]


def test_every_pod_is_confined_and_fenced(resources):
    policies = [one["spec"] for one in resources if one["kind"] == "NetworkPolicy"]
    for name, pod in tools.pods(resources).items():
        assert pod["spec"]["securityContext"]["runAsNonRoot"]
        assert container(resources, name)["securityContext"]["readOnlyRootFilesystem"]
        labels = pod["metadata"]["labels"]
        fences = (one["policyTypes"] for one in policies if selects(one["podSelector"], labels))
        assert ["Ingress", "Egress"] in fences


def selects(selector, labels):
    listed = (labels[one["key"]] in one["values"] for one in selector.get("matchExpressions", ()))
    return selector.get("matchLabels", {}).items() <= labels.items() and all(listed)


def container(resources, name):
    (main,) = tools.pods(resources)[name]["spec"]["containers"]
    return main


def process(resources, name):
    """A pod's command and its variables, as the kubelet makes them."""
    main, variables = container(resources, name), {}
    maps = {one["metadata"]["name"]: one["data"] for one in resources if one["kind"] == "ConfigMap"}
    for source in main.get("envFrom", ()):
        variables |= SECRET if "secretRef" in source else maps[source["configMapRef"]["name"]]
    for one in main["env"]:
        variables[one["name"]] = re.sub(r"\$\((\w+)\)", lambda m: variables[m[1]], one["value"])
    return main["args"], variables


@pytest.fixture(scope="module")
def cluster(resources, tmp_path_factory):
    """Servers that speak only TLS, with a certificate for `localhost`."""
    folder = tmp_path_factory.mktemp("cluster")
    authority = trustme.CA()
    issued = authority.issue_cert("localhost")
    certificate, key = issued.cert_chain_pems[0].bytes(), issued.private_key_pem.bytes()
    files = {
        "etc/tiltgrid/ca/ca.crt": authority.cert_pem.bytes(),
        "etc/tiltgrid/triton/tls.crt": certificate,
        "etc/tiltgrid/triton/tls.key": key,
        "data/certs/public.crt": certificate,
        "data/certs/private.key": key,
    }
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
    with containers(folder) as host:
        command, variables = process(resources, "triton")
        host.start("triton", command, variables | {"TRITON_DEVICE": "CPU"})
        redis = ["redis-server", "--bind", "127.0.0.1", "--port", "0", "--tls-port", "6379"]
        redis += ["--tls-cert-file", "/data/certs/public.crt", "--tls-auth-clients", "no"]
        redis += ["--tls-key-file", "/data/certs/private.key", "--save", ""]
        host.start("redis", [*redis, "--requirepass", SECRET["REDIS_PASSWORD"]], {})
        minio = ["minio", "server", "--address=127.0.0.1:9000", "--certs-dir=/data/certs"]
        keys = {
            "MINIO_ROOT_USER": SECRET["TILTGRID_S3_ACCESS_KEY"],
            "MINIO_ROOT_PASSWORD": SECRET["TILTGRID_S3_SECRET_KEY"],
        }
        quiet = tools.compose_services()["minio"]["environment"]
        host.start("minio", [*minio, "/data/objects"], quiet | keys)
        data = {"server.crt": certificate, "server.key": key}
        data["pg_hba.conf"] = b"hostssl all all 127.0.0.1/32 scram-sha-256\n"
        host.start_postgres(SECRET["POSTGRES_PASSWORD"], "--ssl=on", files=data)
        host.wait_for(container(resources, "triton")["startupProbe"]["exec"]["command"], variables)
        host.migrated = host.passes(*process(resources, "migrate"))
        yield host


def test_the_pods_commands_work_over_tls(resources, cluster):
    for name in ("api", "worker"):
        cluster.start(name, *process(resources, name))
    _, variables = process(resources, "worker")
    cluster.wait_for(container(resources, "worker")["startupProbe"]["exec"]["command"], variables)
    cluster.wait_for(["tiltgrid", "status"], client_variables(cluster))
    with cluster.client(cluster.migrated) as http:
        for kind in ("startupProbe", "readinessProbe", "livenessProbe"):
            http.get(container(resources, "api")[kind]["httpGet"]["path"]).raise_for_status()
        read_through(http, bill())
    assert "1 originals" in cluster.passes(["tiltgrid", "backup", "/backups/one"], variables)


def client_variables(cluster):
    key = cluster.migrated.split()[-1]
    return {"TILTGRID_URL": "http://127.0.0.1:8000", "TILTGRID_API_KEY": key}


FAULTS = [None, "another authority", "no authority", "another name"]


@pytest.mark.parametrize("fault", FAULTS)
def test_each_servers_certificate_is_checked(resources, cluster, tmp_path, monkeypatch, fault):
    given = {name: cluster.here(value) for name, value in process(resources, "worker")[1].items()}
    # Celery would use an earlier case's connection to the same database.
    given["TILTGRID_REDIS_URL"] = given["TILTGRID_REDIS_URL"][:-1] + str(FAULTS.index(fault) + 1)
    if fault == "another authority":
        given["TILTGRID_CA_FILE"] = str(tmp_path / "other.crt")
        trustme.CA().cert_pem.write_to_path(given["TILTGRID_CA_FILE"])
    elif fault == "no authority":
        given["TILTGRID_CA_FILE"] = ""
    elif fault == "another name":
        given = {name: value.replace("localhost", "127.0.0.1") for name, value in given.items()}
    for name, value in given.items():
        monkeypatch.setenv(name, value)
    settings = Settings.load()
    with closing(Backends.of(settings)) as backends, closing(readiness.triton_of(settings)) as own:
        celery = {"celery": lambda: backends.broker.publish(uuid4())}
        faults = readiness.faults(readiness.checks(backends, own) | celery)
    refused = {name for name, error in faults.items() if error}
    assert refused == ({"postgres", "redis", "celery", "s3", "triton"} if fault else set())
