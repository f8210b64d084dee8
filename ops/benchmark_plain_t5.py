"""What TILT's base model, untouched, makes of a schema's questions on the same text.

    python -m ops.benchmark_plain_t5 LABELS.jsonl SCHEMA.yaml [--cache DIR]

It is asked one question at a time about the first 1,024 pieces, twice what it was trained on. Its
answers are read as dates and amounts by tiltgrid's own code.
"""

import argparse
import json
import re
from pathlib import Path

import torch
from transformers import AutoTokenizer, T5ForConditionalGeneration

from tiltgrid.document import schema_file
from tiltgrid.document.amounts import written
from tiltgrid.document.extraction import Cell, Document
from tiltgrid.document.schema import Question, ValueType
from tiltgrid.extraction.values import conventions, dates, numbers
from tiltgrid.models.precision import fast_type
from tiltgrid.models.weights import T5
from tiltgrid.training.cache import Cache
from tiltgrid.training.labels import read_labels
from tiltgrid.training.scoring import Scores

_PIECES = 1024


def typed(answer: str, question: Question, text: str) -> str | None:
    style = conventions.infer(text)
    if question.type is ValueType.DATE:
        days = (day for a, b in dates.find(answer) for day in dates.readings(answer[a:b], style))
        return next((day.isoformat() for day in days), None)
    if question.is_figure:
        figures = re.findall(r"\d(?:[\d.,]*\d)?", answer)
        return next((written(n) for one in figures for n in numbers.readings(one, style)), None)
    return answer if answer not in ("", "unanswerable") else None


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("labels", type=Path)
    parser.add_argument("schema", type=Path)
    parser.add_argument("--cache", type=Path, default=Path("runs/cache"))
    options = parser.parse_args()
    schema, cache = schema_file.load(options.schema), Cache(options.cache, Path())
    tokenizer = AutoTokenizer.from_pretrained(T5.folder())
    model = T5ForConditionalGeneration.from_pretrained(T5.folder())
    model.to(fast_type(torch.device("cpu")))

    scores = Scores(schema=schema)
    for document in read_labels(options.labels, schema):
        text = "\n".join(page.text for page in cache.pages(document, given_text=True))
        prompts = [f"question: {q.text} context: {text}" for q in schema.fields.values()]
        inputs = tokenizer(
            prompts, truncation=True, max_length=_PIECES, padding=True, return_tensors="pt"
        )
        answers = tokenizer.batch_decode(
            model.generate(**inputs, max_new_tokens=24), skip_special_tokens=True
        )
        fields = {
            name: Cell(value=value, text=answer, confidence=0, origin="tilt")
            for (name, question), answer in zip(schema.fields.items(), answers, strict=True)
            if (value := typed(answer.strip(), question, text))
        }
        scores.add(document.record, [Document(type="other", fields=fields)])
    print(json.dumps(scores.summary()["field_f1"] | {"header_f1": scores.summary()["header_f1"]}))


if __name__ == "__main__":
    main()
