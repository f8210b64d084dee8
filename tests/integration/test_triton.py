from contextlib import closing
from dataclasses import replace

import numpy as np
import pytest

from tests.served import eventually
from tiltgrid.document.errors import UnavailableError
from tiltgrid.models.bertgrid.tensors import TRAITS, PageInput, pack_text
from tiltgrid.models.triton import InferenceError, TritonScorer
from tiltgrid.models.weights import SHIPPED, ModelConfig


@pytest.fixture
def scorer(stack):
    with closing(TritonScorer(stack.servers()["triton_url"], 120)) as scorer:
        yield scorer


def page(tokens):
    top = np.arange(tokens) / tokens
    return PageInput(
        text=pack_text([f"word{index}" for index in range(tokens)]),
        boxes=np.stack([top * 0, top, top * 0 + 0.2, top + 1 / tokens], 1).astype(np.float32),
        lines=np.arange(tokens, dtype=np.int32),
        traits=np.zeros((tokens, TRAITS), np.float32),
    )


def test_pages_of_different_lengths_share_batches_and_keep_their_own_scores(stack, scorer):
    def counts():
        metrics = ("nv_inference_count", "nv_inference_exec_count")
        return np.array([stack.triton_count(metric, "bert_encoder") for metric in metrics])

    pages = [page(tokens) for tokens in range(3, 11)]
    before = counts()
    together = scorer.score(pages)
    inferences, batches = counts() - before
    assert batches < len(pages) <= inferences
    for one, scores in zip(pages, together, strict=True):
        (alone,) = scorer.score([one])
        np.testing.assert_allclose(scores.token_scores, alone.token_scores, atol=1e-3)
    assert scorer.model == ModelConfig.load(SHIPPED).name


def test_a_check_notices_that_tilt_alone_does_not_answer(stack):
    with closing(TritonScorer(stack.servers()["triton_url"], 2)) as scorer:
        with stack.frozen(stack.stub("tilt")), pytest.raises(UnavailableError):
            scorer.check()
        eventually(stack.ready)


def test_a_bad_page_is_no_outage_and_spares_its_batch(scorer):
    bad = replace(page(4), text=np.array([255], np.uint8))
    replies = [scorer._send(one, 120) for one in (page(3), bad, page(5))]
    with pytest.raises(InferenceError):
        scorer._receive(replies.pop(1), bad, 120)
    assert [len(scorer._receive(one, None, 120).token_scores) for one in replies] == [3, 5]
