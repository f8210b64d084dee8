"""Schemathesis against each operation in schemas/openapi.json, on a database of its own."""

import json

import pytest
import schemathesis
from hypothesis import HealthCheck, Phase, given, seed, settings
from hypothesis import strategies as st
from schemathesis import GenerationMode
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import (
    content_type_conformance,
    response_schema_conformance,
    status_code_conformance,
)

from tiltgrid.folders import SCHEMAS

CHECKS = [
    not_a_server_error,
    status_code_conformance,
    content_type_conformance,
    response_schema_conformance,
]
PUBLISHED = json.loads((SCHEMAS / "openapi.json").read_text())
# What registers an address is left out, so that no made-up one can ever be called.
OPERATIONS = [
    (path, method)
    for path, methods in PUBLISHED["paths"].items()
    for method in methods
    if not ("webhook" in path and method in ("post", "put", "patch"))
]


@pytest.fixture(scope="module")
def schema():
    return schemathesis.openapi.from_dict(PUBLISHED)


@pytest.mark.parametrize(("path", "method"), OPERATIONS)
def test_answers_match_the_published_schema(api, accept, finish, schema, path, method):
    job_id = accept()
    finish(job_id)
    operation = schema[path][method]
    cases = st.one_of(operation.as_strategy(generation_mode=mode) for mode in GenerationMode)

    @seed(6)
    @settings(
        max_examples=15,
        deadline=None,
        database=None,
        phases=[Phase.generate],
        suppress_health_check=list(HealthCheck),
    )
    @given(cases, st.booleans())
    def check(case, real_job):
        if real_job and "job_id" in (case.path_parameters or {}):
            case.path_parameters["job_id"] = str(job_id)
        if "wait" in (case.query or {}):
            case.query["wait"] = 0
        headers = {"Authorization": api.headers["Authorization"]}
        case.call_and_validate(str(api.base_url), headers=headers, checks=CHECKS)

    check()
