import httpx
import pytest

from tests.clerk import Clerk
from tests.served import problem
from tiltgrid.api.app import app


@pytest.fixture
def cookie(url, books):
    """A client with nothing but the cookie of an admin's session. `csrf` is its header."""
    with httpx.Client(base_url=f"{url}/v1", trust_env=False) as client:
        answer = client.post("/session", headers={"Authorization": "Bearer admin"})
        client.csrf = {"X-CSRF-Token": answer.raise_for_status().json()["csrf_token"]}
        yield client


@pytest.fixture
def new_key(http):
    def make(name, *scopes):
        return http.post("/keys", json={"name": name, "scopes": scopes}).raise_for_status().json()

    return make


def test_the_cookie_is_closed_to_scripts_other_sites_and_plain_http(http):
    plain = http.post("/session").headers["Set-Cookie"]
    assert {"HttpOnly", "SameSite=strict"} <= set(plain.split("; "))
    assert "Secure" not in plain
    proxied = http.post("/session", headers={"Origin": "https://bills.example"})
    assert "Secure" in proxied.headers["Set-Cookie"].split("; ")


def test_every_change_by_cookie_needs_its_sessions_token(cookie, http):
    other = {"X-CSRF-Token": http.post("/session").json()["csrf_token"]}
    changes = [
        (method, path.removeprefix("/v1"))
        for path, methods in app.openapi()["paths"].items()
        for method in methods
        if method != "get" and (method, path) != ("post", "/v1/session")
    ]
    assert len(changes) > 20
    for method, path in changes:
        for headers in ({}, other):
            answer = cookie.request(method, path, headers=headers, json={})
            assert problem(answer) == (403, "csrf_failed"), path
    assert cookie.put("/policy", json={}, headers=cookie.csrf).is_success


def test_a_cookie_serves_no_other_origin_no_cache_and_no_new_session(cookie):
    assert cookie.get("/documents").raise_for_status().headers["Cache-Control"] == "no-store"
    neighbour = {"Sec-Fetch-Site": "same-site"}
    assert problem(cookie.get("/documents", headers=neighbour)) == (403, "csrf_failed")
    assert problem(cookie.post("/session", headers=cookie.csrf)) == (401, "unauthorized")


def test_a_bearer_key_wins_over_a_cookie(cookie):
    assert problem(cookie.get("/keys", headers={"Authorization": "Bearer read"}))[0] == 403
    assert problem(cookie.get("/keys", headers={"Authorization": "Bearer wrong"}))[0] == 401


def test_signing_out_ends_a_copy_of_the_cookie_too(cookie):
    copy = {"Cookie": f"tiltgrid_session={cookie.cookies['tiltgrid_session']}"}
    assert cookie.get("/documents", headers=copy).is_success
    assert cookie.delete("/session", headers=cookie.csrf).status_code == 204
    assert not cookie.cookies
    assert problem(cookie.get("/documents", headers=copy)) == (401, "unauthorized")


def test_signing_in_and_out(browser, url, clerk):
    assert clerk.texts(".who, nav a") == ["Review", "Approved", "Rejected", "the review key"]
    clerk.click("#bar button")
    clerk.give_key("wrong")
    clerk.sees("The API key is not valid")
    clerk.give_key("ingest")
    clerk.sees("Drop bills here")
    assert clerk.texts("nav a, .tile") == ["Queue"]


def test_a_key_that_only_reads_gets_nothing_to_change(browser, url, hold):
    reader = Clerk(browser, url).sign_in("read", f"bills/{hold().document_id}")
    assert reader.value("fields.total") == "119.00"
    assert not reader.all(".review > header button, .rows button, .cell input:read-write")


def test_a_revoked_key_is_signed_out_and_its_successor_keeps_the_typing(
    browser, url, http, books, hold, new_key
):
    document, first = hold(), new_key("ann", "review")
    ann = Clerk(browser, url).sign_in(first["key"], f"bills/{document.document_id}")
    ann.type("fields.invoice_number", "A-7")
    ann.reasons()
    http.delete(f"/keys/{first['id']}").raise_for_status()
    ann.do("approve")
    ann.sees("Your session has ended")
    assert books.standing(document).state == "review"
    ann.give_key(new_key("ann", "review")["key"])
    ann.sees("Nothing to review")
    newest = books.newest(document)
    assert (newest.change.actor, newest.document.fields["invoice_number"].value) == ("ann", "A-7")


def test_what_one_clerk_began_is_not_done_in_the_name_of_the_next(
    browser, url, http, books, hold, new_key
):
    document, first = hold(), new_key("ann", "review")
    clerk = Clerk(browser, url).sign_in(first["key"], f"bills/{document.document_id}")
    http.delete(f"/keys/{first['id']}").raise_for_status()
    clerk.do("approve")
    clerk.give_key("review")
    clerk.sees("the review key", ".who")
    clerk.at_bill(document.document_id)
    assert books.standing(document).revision == 1
