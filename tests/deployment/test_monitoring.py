import json
import re
from contextlib import closing

import httpx
import pytest
import yaml

from tests.books import Books
from tests.deployment import tools
from tests.served import einvoice
from tiltgrid.jobs import tallies
from tiltgrid.jobs.database import Database
from tiltgrid.stack import triton

FOLDER = tools.ROOT / "ops/monitoring"
RULES = yaml.safe_load((FOLDER / "alerts.yaml").read_text())["groups"][0]["rules"]
(SCALING,) = yaml.safe_load((FOLDER / "adapter.yaml").read_text())["externalRules"]
PANELS = json.loads((FOLDER / "dashboard.json").read_text())["panels"]
PLOTTED = [target["expr"] for panel in PANELS for target in panel["targets"]]


def test_each_alert_fires_when_it_should_and_only_then():
    tools.promtool("test", "rules", FOLDER / "alerts.test.yaml")
    tests = yaml.safe_load((FOLDER / "alerts.test.yaml").read_text())["tests"]
    cases = {(c["alertname"], "exp_alerts" in c) for test in tests for c in test["alert_rule_test"]}
    assert cases == {(rule["alert"], fires) for rule in RULES for fires in (True, False)}


def test_the_dashboards_queries_parse(tmp_path):
    rules = [{"record": "r", "expr": one.replace("$__rate_interval", "1m")} for one in PLOTTED]
    (tmp_path / "rules.yaml").write_text(json.dumps({"groups": [{"name": "g", "rules": rules}]}))
    tools.promtool("check", "rules", tmp_path / "rules.yaml")


def test_the_workers_scale_by_the_metric_that_the_adapter_gives():
    (scaler,) = (one for one in tools.manifests() if one["kind"] == "HorizontalPodAutoscaler")
    assert scaler["spec"]["metrics"][0]["external"]["metric"]["name"] == SCALING["name"]["as"]


@pytest.fixture
def samples(stack):
    """The names and labels of the API and of Triton, once each counter has counted something."""
    for data in (b"no bill", einvoice("MONITORING-1")):
        stack.ended(stack.submit(data))
    # A real outage would keep the other tests waiting.
    with closing(Database(stack.servers()["database_url"])) as database:
        Books(database).do(tallies.add, {"delays/unavailable": 1})
    urls = (f"{stack.url}/metrics", triton.metrics_url(stack.state))
    text = "".join(httpx.get(url, trust_env=False, timeout=120).text for url in urls)
    # Not prometheus_client's parser, which adds `_total` to the names of Triton's counters.
    return set(re.findall(r"^(\w+)(?:\{(.*)\})? ", text, re.M))


def pairs(labels):
    return set(re.findall(r'(\w+)="(.*?)"', labels))


def test_every_metric_and_label_in_use_is_served(samples):
    for query in [*PLOTTED, *(rule["expr"] for rule in RULES), SCALING["name"]["matches"]]:
        series = re.findall(r"\b((?:tiltgrid|nv)_\w+)(?:\{(.*?)\})?", query)
        assert series, query
        labels = set()
        for name, matchers in series:
            found = [
                pairs(own) for one, own in samples if one == name and pairs(matchers) <= pairs(own)
            ]
            assert found, f"{name}{{{matchers}}}"
            labels.update(*map(dict, found))
        assert set(re.findall(r"\w+", " ".join(re.findall(r"by \((.*?)\)", query)))) <= labels
