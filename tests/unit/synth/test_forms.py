import re
from collections import Counter
from datetime import date
from decimal import Decimal

import pytest

from tiltgrid.training.synth.forms import compose_form
from tiltgrid.training.synth.forms.catalogue import concepts, data, groups, kinds, slug

INFERRED = ("choice", "yes/no")


@pytest.fixture(scope="module")
def forms():
    return [compose_form(seed) for seed in range(150)]


def tags_of(form):
    runs = (run for page in form.pages for run in page.runs)
    return {tag for run in runs for tags in run.text.tags for tag in tags}


def test_a_seed_gives_the_same_document(forms):
    again = compose_form(7)
    assert again.asked == forms[7].asked
    assert [r.text.chars for r in again.pages[0].runs] == [
        r.text.chars for r in forms[7].pages[0].runs
    ]


def test_questions_are_distinct_and_filled_in(forms):
    for form in forms:
        assert 8 <= len(form.asked) <= 25
        assert len({asked.name for asked in form.asked}) == len(form.asked)
        assert not any(set("{}~") & set(asked.question) for asked in form.asked)


def test_an_inferred_answer_is_one_of_its_options(forms):
    for form in forms:
        (kind,) = (asked for asked in form.asked if asked.name == "document_kind")
        assert 3 <= len(set(kind.options)) == len(kind.options) <= 6
        assert kind.answer
        for asked in form.asked:
            allowed = {"choice": asked.options, "yes/no": ("yes", "no")}.get(asked.type, ())
            assert asked.answer in (*allowed, None)


def test_tags_fit_the_type_that_is_asked(forms):
    parsers = {"date": date.fromisoformat, "amount": Decimal, "number": Decimal}
    for form in forms:
        questions = {asked.name: asked for asked in form.asked}
        for tag in tags_of(form):
            if asked := questions.get(tag.name):
                assert (tag.row is not None) == asked.is_column
                assert parsers.get(asked.type, str)(tag.value) is not None


def test_some_answers_are_absent(forms):
    absent = Counter()
    for form in forms:
        names = {tag.name for tag in tags_of(form)}
        absent.update(a.name not in names for a in form.asked if a.type not in INFERRED)
    assert 0.1 < absent[True] / absent.total() < 0.2


def test_text_stays_on_the_paper(forms):
    for page in (page for form in forms for page in form.pages):
        assert (page.width, page.height) in ((612, 792), (595, 842), (792, 612), (842, 595))
        assert all(run.x >= 0 and run.y >= 0 for run in page.runs)


def test_the_data_files_name_only_what_exists():
    for kind in kinds():
        assert slug(kind.issuer) in concepts()
        assert set(kind.topics) <= groups("concepts").keys() & data("sentences").keys()
        assert set(kind.tables) <= groups("columns").keys()
    slots = re.findall(r"\[([^]]+)\]", " ".join(data("sentences").values()))
    assert set(map(slug, slots)) <= concepts().keys()
