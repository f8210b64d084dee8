from tiltgrid.api.schemas import texts
from tiltgrid.folders import SCHEMAS


def test_the_published_schemas_are_current():
    published = {name: (SCHEMAS / name).read_text() for name in texts()}
    assert published == texts(), "Run `python -m tiltgrid.api.schemas`"
