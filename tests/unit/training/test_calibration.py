from dataclasses import replace

import numpy as np
import pytest

from tests.sketches import page_of, scores_of
from tiltgrid.document.part import Part
from tiltgrid.extraction.decoding.evidence import probability
from tiltgrid.extraction.pipeline import documents_in
from tiltgrid.models.bertgrid.tensors import pack_calibration
from tiltgrid.training.calibration import calibrate
from tiltgrid.training.labels import LabelError, Labelled
from tiltgrid.training.reliability import error_bound, fitted_curve, reliability
from tiltgrid.training.scoring import Outcome

SLIP = """
{seller_name Nordlicht GmbH}
{issue_date 14.03.2026}
{d Toner}    {a 80,00}
{total 80,00} €
"""
PARTS = [Part(pages=(page_of(SLIP),))]


class Sure:
    model = "sure"

    def __init__(self, **curves):
        self.scores = replace(
            scores_of(SLIP, "receipt", True), calibration=pack_calibration(curves)
        )

    def score(self, pages):
        return [self.scores for _ in pages]


def labelled(names):
    for index, name in enumerate(names):
        record = {"id": str(index), "type": "receipt", "fields": {"seller_name": name}}
        yield Labelled(record=record, file=None), PARTS


def test_an_overconfident_network_is_brought_back_to_its_true_odds():
    random = np.random.default_rng(0)
    outcomes = [
        Outcome("names", probability(odds), random.random() < probability(0.5 * odds - 1))
        for odds in random.uniform(-6, 6, 3000)
    ]
    assert fitted_curve(outcomes) == pytest.approx([0.5, -1], abs=0.1)
    top = reliability(outcomes)[-1]
    assert top["confidence"] > 0.99 > 0.9 > top["right"]


def test_without_values_a_curve_changes_nothing():
    assert fitted_curve([]) == [1, 0]


@pytest.mark.parametrize(
    ("wrong", "count", "bound"), [(0, 299, 0.01), (1, 25, 0.176), (5, 100, 0.102), (0, 0, 1)]
)
def test_the_error_bound_is_clopper_and_pearsons(wrong, count, bound):
    assert error_bound(wrong, count) == pytest.approx(bound, abs=0.001)


def test_a_model_that_is_often_wrong_about_names_stops_approving():
    curves, report = calibrate(labelled(["Nordlicht GmbH", "Another"] * 10), Sure())
    assert report["approved"] == 0
    assert documents_in(PARTS, Sure())[0].decision == "approved"
    [bill] = documents_in(PARTS, Sure(**curves))
    assert bill.fields["seller_name"].confidence == pytest.approx(0.55, abs=0.1)
    assert [reason.code for reason in bill.reasons] == ["seller_name_unsure"]


def test_a_seller_is_judged_by_curves_fitted_without_it():
    documents = list(labelled(["Nordlicht GmbH"] * 4 + ["Another"] * 6))
    for document, _ in documents[4:]:
        document.record["vendor"] = "misread"
    _, report = calibrate(documents, Sure())
    assert (report["sellers"], report["approved"], report["approved_wrong"]) == (5, 6, 6)


def test_too_few_sellers_are_refused():
    with pytest.raises(LabelError, match="5 sellers"):
        calibrate(labelled(["Nordlicht GmbH"] * 4), Sure())
