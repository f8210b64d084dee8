"""Changing the weights of a running service."""

import zipfile
from base64 import b64encode
from contextlib import closing
from dataclasses import replace
from io import BytesIO
from itertools import count

import pytest
from safetensors.numpy import load_file, save_file

from tests.served import bill, eventually, problem
from tiltgrid.jobs import keys
from tiltgrid.models import archive, trial
from tiltgrid.models.triton import PROBE, TritonScorer
from tiltgrid.models.weights import CONFIG_FILE, NETWORK_FILE, SHIPPED, ModelConfig
from tiltgrid.payables import revisions

INSTALLED = ModelConfig.load(SHIPPED).name
NUMBERS = count(7000)


def weights(scale=1.0, **config):
    with archive.unpacked(archive.packed(SHIPPED)) as folder:
        replace(ModelConfig.load(folder), **{"name": "ours"} | config).save(folder)
        tensors = load_file(folder / NETWORK_FILE)
        save_file({name: t * scale for name, t in tensors.items()}, folder / NETWORK_FILE)
        return archive.packed(folder)


def deploy(http, data, live=INSTALLED, **candidate):
    score = {"documents": 10, "edit_measure": 80, "approved_wrong": 1}
    scores = {"live": score, "candidate": score | {"edit_measure": 81} | candidate}
    body = {"live": live, "archive": b64encode(data).decode(), "scores": scores}
    return http.post("/v1/models", json=body)


def roll_back(http, live):
    return http.post("/v1/models/rollback", json={"live": live})


def test_jobs_flow_across_a_deployment_a_restart_of_triton_and_a_rollback(stack):
    def send():
        return [stack.submit(bill(f"D-{next(NUMBERS)}")) for _ in range(3)]

    def models(jobs):
        return {one["model"] for job in jobs for one in stack.result(job)["documents"]}

    triton, before = stack.process("triton"), send()
    name = deploy(stack.http, weights()).raise_for_status().json()["live"]
    try:
        assert name.startswith("ours-")
        assert models(send()) == {name}
        assert triton.is_running()
        stack.kill("triton")
        eventually(stack.ready, pause=0.5)
        assert models(send()) == {name}
        meanwhile = send()
    finally:
        assert roll_back(stack.http, name).json()["live"] == INSTALLED
    assert models(send()) == {INSTALLED}
    assert models(before + meanwhile) <= {INSTALLED, name}
    assert {stack.job(job)["attempts"] for job in before + meanwhile} == {1}


def test_triton_scores_each_caller_with_the_weights_that_it_names(stack):
    url = stack.servers()["triton_url"]
    archives = [None, weights(0.9), weights(0.8), weights(encoder_layers=1)]

    def scores(data):
        with closing(TritonScorer(url, 120, data)) as scorer:
            return scorer.score([PROBE])[0].token_scores.tobytes()

    first = list(map(scores, archives))
    assert len(set(first)) == 4
    assert list(map(scores, archives)) == first  # More than Triton keeps loaded.


@pytest.mark.parametrize("api_settings", [{"triton_url": None}])
def test_a_worker_without_triton_follows_too(api, worker, accept, do):
    name = deploy(api, weights()).raise_for_status().json()["live"]
    run = worker()

    def model():
        run(job := accept(bill()))
        return do(revisions.load, [job])[job][0].model

    assert model() == name
    roll_back(api, name)
    assert model() == INSTALLED


def test_a_rollback_returns_to_the_deployment_before(api, monkeypatch):
    monkeypatch.setattr(trial, "try_out", lambda *_: None)  # Seconds each, and tested beside this.
    first = deploy(api, weights()).json()["live"]
    assert problem(deploy(api, weights(0.9))) == (409, "conflict")  # Compared with the wrong ones.
    second = deploy(api, weights(0.9), first).json()["live"]
    assert second != first
    assert problem(roll_back(api, first)) == (409, "conflict")
    assert roll_back(api, second).json()["live"] == first
    with archive.unpacked(api.get("/v1/models/live/archive").content) as folder:
        assert ModelConfig.load(folder).name == first
    assert deploy(api, weights(0.9), first).json()["live"] == second
    roll_back(api, second)
    assert roll_back(api, first).json()["live"] == INSTALLED
    assert problem(roll_back(api, INSTALLED)) == (409, "conflict")


def zipped(**files):
    data = BytesIO()
    with zipfile.ZipFile(data, "w") as file:
        for name, content in files.items():
            file.writestr(name, content)
    return data.getvalue()


UNUSABLE = {
    "cut short": lambda: weights()[:-5000],
    "a changed byte": lambda: (data := weights())[:-9000] + bytes([data[-9000] ^ 1]) + data[-8999:],
    "other files": lambda: zipped(readme="Hello"),
    "another model": lambda: zipped(**{CONFIG_FILE: '{"hidden_size": 768}', NETWORK_FILE: ""}),
    "no tensors": lambda: zipped(**{CONFIG_FILE: "{}", NETWORK_FILE: "Hello"}),
    "other sizes": lambda: weights(hash_buckets=7),
    "diverged": lambda: weights(float("nan")),
    "a name with a line break": lambda: weights(name="a\nb"),
}


@pytest.mark.parametrize("case", UNUSABLE)
def test_weights_that_cannot_run_never_go_live(api, case):
    assert problem(deploy(api, UNUSABLE[case]())) == (422, "bad_weights")
    assert api.get("/v1/models").json()["deployments"] == []


def test_only_an_admin_deploys_and_only_what_is_better(api, do):
    for candidate in ({"edit_measure": 80}, {"edit_measure": 99, "approved_wrong": 2}):
        assert problem(deploy(api, weights(), **candidate)) == (409, "not_better")
    do(keys.add, "clerk", "clerk", ["ingest", "read", "review", "erp"])
    api.headers["Authorization"] = "Bearer clerk"
    assert problem(deploy(api, weights())) == (403, "forbidden")
