import subprocess
import sys
from zipfile import ZipFile

from tests.deployment.tools import ROOT

PLACES = {
    "workers/tiltgrid": "tiltgrid",
    "schemas": "tiltgrid/schemas",
    "triton_models": "tiltgrid/triton_models",
}


def test_the_wheel_holds_every_file_of_the_package_and_no_other(tmp_path):
    build = [sys.executable, "-m", "hatchling", "build", "--target=wheel", "--directory", tmp_path]
    subprocess.run(build, cwd=ROOT, check=True, capture_output=True)
    with ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        held = {name for name in wheel.namelist() if ".dist-info/" not in name}
    assert held == {
        f"{place}/{file.relative_to(ROOT / folder)}"
        for folder, place in PLACES.items()
        for file in (ROOT / folder).rglob("*")
        if file.is_file() and "__pycache__" not in file.parts
    }
    assert "tiltgrid/models/shipped/grid.safetensors" in held


def test_the_images_are_built_from_all_that_the_wheel_is():
    assert {f"!{folder.partition('/')[0]}" for folder in PLACES} < set(
        (ROOT / ".dockerignore").read_text().splitlines()
    )
