from dataclasses import replace
from itertools import chain

import numpy as np
import pytest
import torch
from transformers import AutoTokenizer, T5ForConditionalGeneration

from tests.sketches import page_of
from tiltgrid.document.schema import Question, ValueType
from tiltgrid.extraction.asking.inputs import tilt_input
from tiltgrid.models import batching
from tiltgrid.models.tilt import image, network, prompts
from tiltgrid.models.tilt.captions import caption_cues
from tiltgrid.models.tilt.decoding import Decoding
from tiltgrid.models.tilt.network import Asking, Tilt
from tiltgrid.models.tilt.places import places_of
from tiltgrid.models.tilt.steps import steps_of
from tiltgrid.models.tilt.tensors import END, FIRST_TOKEN
from tiltgrid.models.tilt.weights import TiltConfig
from tiltgrid.models.weights import T5
from tiltgrid.reading.tokens import tokenise

CPU = torch.device("cpu")
TEXT = "\n".join(["The ship Aurora leaves on Monday", *["with tea and rice for the north"] * 6])
QUESTIONS = [Question("Which ship?"), Question("What cargo?", ValueType.TEXT, is_column=True)]
PATHS = [[FIRST_TOKEN + 2, END], [FIRST_TOKEN + 7, FIRST_TOKEN + 8, FIRST_TOKEN + 9, END]]

pytestmark = pytest.mark.usefixtures("no_gradients")


@pytest.fixture
def no_gradients():
    with torch.no_grad():
        yield


@pytest.fixture(scope="module")
def untrained():
    return Tilt(TiltConfig())


@pytest.fixture(scope="module")
def stirred():
    """With every addition and adapter away from zero."""
    torch.manual_seed(0)
    tilt = Tilt(TiltConfig())
    for name, parameter in tilt.learnt().items():
        if not parameter.any():
            parameter.data.normal_(std=1 if name == "spatial_bias" else 0.01)
    return tilt


def document(text=TEXT):
    pages = [page_of(text)]
    picture = np.random.default_rng(0).integers(0, 255, (1, 512, 384), np.uint8)
    return replace(tilt_input(pages, tokenise(pages)), pictures=picture)


def asking(tilt, shown, questions=QUESTIONS):
    places = places_of(shown, CPU, image=True)
    prompt = tilt.prompter.prompt(questions, places, tilt.prompter.spelt(places.words))
    return Asking(prompt, places, tilt.additions(places))


def steps():
    return [steps_of(path, n, QUESTIONS[n]) for n, path in enumerate(PATHS)]


def scores(tilt, *documents):
    readings = tilt.read([asking(tilt, one) for one in documents])
    found = Decoding(tilt, readings).scores([list(chain(*steps()))] * len(documents))
    return [own.exp() for own in found]


def test_with_its_additions_at_zero_it_is_plain_t5(untrained):
    tokenizer = AutoTokenizer.from_pretrained(T5.folder())
    plain = T5ForConditionalGeneration.from_pretrained(T5.folder(), dtype=torch.float32)
    inputs = tokenizer(f"question: Which ship? {TEXT}", return_tensors="pt").input_ids
    answer = torch.tensor([0, *tokenizer("the Aurora").input_ids])
    expected = plain(inputs, decoder_input_ids=answer[None]).logits[0]

    readings = untrained.read([asking(untrained, document(), QUESTIONS[:1])])
    found = Decoding(untrained, readings).piece_logits(answer)
    # T5 approximates the GELU, which takes longer than the GELU itself.
    torch.testing.assert_close(found, expected, atol=0.05, rtol=0)


def test_steps_from_the_cache_equal_steps_taken_at_once(stirred):
    (at_once,) = scores(stirred, document())
    decoding = Decoding(stirred, stirred.read([asking(stirred, document())]))
    singly = {}
    for number in range(4):
        turn = [own[number] for own in steps() if number < len(own)]
        singly |= zip(turn, decoding.scores([turn])[0].exp(), strict=True)
    torch.testing.assert_close(torch.stack([singly[s] for s in list(chain(*steps()))]), at_once)


def test_a_padded_batch_as_on_a_gpu_changes_no_answer(stirred, monkeypatch):
    documents = [document(), document(TEXT + "\nand some salt for the south")]
    alone = [scores(stirred, one)[0] for one in documents]
    monkeypatch.setattr(network, "groups", lambda n, _: batching.groups(n, torch.device("cuda")))
    torch.testing.assert_close(scores(stirred, *documents), alone, atol=1e-4, rtol=0)


@pytest.mark.parametrize("axis", [0, 1])
def test_the_spatial_bias_sees_each_direction(stirred, axis):
    plain = asking(stirred, document())
    spots = plain.places.spots.clone()
    spots[:6, axis] -= 20
    moved = plain._replace(places=plain.places._replace(spots=spots))
    first, second = (stirred.read([one])[0].vectors for one in (plain, moved))
    assert (first - second).abs().max() > 0.01


def test_a_page_without_text_is_read_by_16_image_tokens(stirred):
    questions = [Question("What is it?", ValueType.CHOICE, ("map", "letter"))]
    blank = document("")
    striped = replace(blank, pictures=np.sort(blank.pictures, 2))
    readings = stirred.read([asking(stirred, one, questions) for one in (blank, striped)])
    assert [int((r.prompt.chunks[0].places >= 0).sum()) for r in readings] == [16, 16]
    first, second = Decoding(stirred, readings).scores([steps_of([END], 0, questions[0])] * 2)
    assert not torch.allclose(first, second)


def test_a_long_document_is_cut_into_chunks_that_each_begin_with_the_questions(untrained):
    prompt, places, _ = asking(untrained, document("\n".join([TEXT] * 40)))
    assert len(prompt.chunks) > 2
    assert all(set(chunk.owners.tolist()) == {0, 1, prompts.SHARED} for chunk in prompt.chunks)
    kept = torch.cat([chunk.places[chunk.kept] for chunk in prompt.chunks])
    spelt = untrained.prompter.spelt(places.words)
    assert kept[kept >= 0].bincount().tolist() == list(map(len, spelt))


def test_the_words_beside_and_below_a_questions_own_are_marked():
    shown = document("Shipper:   Marrowby\nCarriers:   Quillfeather\nLeeds")
    places = places_of(shown, CPU, image=False)
    cues = caption_cues([Question("Who is the carrier?"), Question("What is it?")], places)
    own, beside, _, below, _ = (places.words[token] for token in cues[0].argmax(0))
    assert (own, beside, below) == ("Carriers:", "Quillfeather", "Leeds")
    assert not cues[0, :2].any()
    assert not cues[1].any()


def test_a_ticked_box_differs_from_an_empty_one(untrained):
    ticked, empty = untrained.prompter.spelt(["☒", "☐"])
    assert ticked != empty


def test_a_region_is_the_mean_of_its_own_part_of_the_map():
    features = torch.zeros(1, 64, 48)
    features[0, :32, 24:] = 1
    regions = torch.tensor([[0.6, 0.1, 0.9, 0.2], [0.1, 0.1, 0.4, 0.2], [0.25, 0.1, 0.75, 0.2]])
    torch.testing.assert_close(image.pooled(features, regions), torch.tensor([[1], [0], [0.5]]))
