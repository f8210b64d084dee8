import pytest

from tests.clerk import Clerk
from tiltgrid.reading.errors import DamagedFileError

DROP = """
    const dataTransfer = new DataTransfer();
    for (const [name, size] of arguments[1]) {
      dataTransfer.items.add(new File([new Uint8Array(size)], name));
    }
    arguments[0].dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
"""


@pytest.fixture
def api_settings():
    return {"limits": {"file_mb": 1}}


@pytest.fixture
def clerk(api, browser):
    return Clerk(browser, str(api.base_url)).sign_in("key", "queue")


def test_a_failure_shows_by_itself_and_is_retried(clerk, accept, finish):
    job_id = accept()
    clerk.sees("1", ".tile.queued strong")
    finish(job_id, error=DamagedFileError("Page <2> is torn."))
    clerk.sees("Page <2> is torn.", ".failures")
    clerk.sees("1 ended in 15 minutes", ".throughput")
    clerk.click(".failures button")
    clerk.until(lambda: clerk.texts(".tile strong") == ["1", "0", "0", "0", "0"])
    assert not clerk.all(".failures")[0].is_displayed()


def test_files_are_sent_by_drop_and_by_button(clerk, api, tmp_path):
    files = [['März "1".pdf', 10], ["large.pdf", 1_100_000]]
    clerk.driver.execute_script(DROP, clerk.find(".drop"), files)
    clerk.sees("over the limit of 1 MB", ".uploads")
    (tmp_path / "chosen.pdf").write_bytes(b"bill")
    clerk.upload(tmp_path / "chosen.pdf")
    clerk.sees("chosen.pdf", ".recent")
    sources = [job["source"] for job in api.get("/v1/jobs").json()["jobs"]]
    assert sources == ["chosen.pdf", 'März "1".pdf']
