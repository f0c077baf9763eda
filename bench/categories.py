"""Fit the model that guesses categories, and score it with each region left out in turn.

Needs outside data:

  EVENTS      JSON lines with `set` (the region), `title`, `description`, `venue`, `source_name`,
              `source_category`, and `accepted`: the categories that count as right, the best first.
              Ours are from community-calendar (Apache-2.0), labelled by its language model.
  DICTIONARY  English words, one a line, with names capitalised, such as Debian's `wamerican`.

It also downloads all-MiniLM-L6-v2 (Apache-2.0) from Hugging Face. Words that are alike there get
like weights, so a word that no event had still counts. The product never loads it.
"""

import argparse
import json
import re
from collections import Counter
from datetime import UTC, datetime
from pathlib import Path

import numpy as np
import onnxruntime
from huggingface_hub import hf_hub_download
from scipy import sparse
from scipy.optimize import minimize
from tokenizers import Padding, Tokenizer

from eventcrawl import curation
from eventcrawl.curation.categories import PRIOR, WEIGHTS_FILE, Model, Texts, features
from eventcrawl.curation.topics import ENGLISH, places, plain_words, subjects
from eventcrawl.matching import choose_event
from eventcrawl.model.listing import Listing, VenueData
from eventcrawl.parsing.categories import CATEGORIES, OTHER

ENCODER = "Xenova/all-MiniLM-L6-v2"
CLASSES = [category for category in CATEGORIES if category != OTHER]
# What a listed word adds to its own category before any fitting.
LISTED = {"title": 2.5, "description": 1.5, "venue": 0.8, "source": 0.8}
# The labels never give these first, so a title that names one decides it.
NAMED_BY_TITLE = ("trivia", "nightlife", "festivals")
DIMENSIONS = 200
# How far the fit may move a word's weights, and those of the word lists.
WORD_FREEDOM, LIST_FREEDOM = 2.0, 0.6
PHRASE_WEIGHT = 0.2  # of a listed phrase as an example, against an event
SMALLEST_WEIGHT, MOST_WEIGHTS = 0.5, 4  # of a word, to keep the file small
HEADER = """\
# Written by bench/categories.py; do not edit. Fitted to events of community-calendar (Apache-2.0),
# which its language model labelled, with word likeness from all-MiniLM-L6-v2 (Apache-2.0).
"""


def listing_of(case):
    return Listing(
        source=re.sub(r"[^a-z0-9]+", "-", (case["source_name"] or "").lower())[:40],
        external_id="1",
        title=case["title"],
        description=case["description"],
        category=case["source_category"],
        starts_at=datetime(2027, 1, 1, tzinfo=UTC),
        timezone="UTC",
        venue_data=VenueData(name=case["venue"] or "TBA", country="US"),
    )


class Vocabulary:
    """The encoder's and the dictionary's common words, each with a vector."""

    def __init__(self, dictionary, cases):
        tokenizer = Tokenizer.from_file(hf_hub_download(ENCODER, "tokenizer.json")).compile()
        entries = dictionary.read_text(encoding="utf-8").split()
        lower = {word for word in entries if re.fullmatch("[a-z]{3,}", word)}
        self._names = {word.lower() for word in entries if word[0].isupper()}
        seen = {word for case in cases for word in features(Texts.of(listing_of(case)))}
        self._common = lower.intersection(tokenizer.get_vocab())
        spellings = sorted(self._common | (lower & seen), key=lambda word: (-len(word), word))
        spelling_of = {plain_words(word)[0]: word for word in spellings}
        vectors = _encode(tokenizer, list(spelling_of.values()))
        self._entries = dict(zip(spelling_of.values(), vectors, strict=True))

    def ordinary(self, cases):
        """Return the words that may be features when fitting to these events, and their vectors.

        A word that is also a name, such as "smith", or whose stem is one, must be in lower case
        in the descriptions of two regions, and there at least a fifth of the time.
        """
        texts = {(case["set"], case["description"] or "") for case in cases}
        uses = [(region, word) for region, text in texts for word in re.findall("[A-Za-z]+", text)]
        counts, regions = Counter(word for _, word in uses), Counter(word for _, word in set(uses))

        def is_ordinary(word):
            stem = plain_words(word)[0]
            if word in self._names or stem in self._names:
                name = word if word in self._names else stem
                return regions[name] >= 2 and counts[name] * 4 >= counts[name.title()]
            return word in self._common or regions[word] >= 1

        words = sorted(filter(is_ordinary, self._entries))
        vectors = np.array([self._entries[word] for word in words])
        vectors -= vectors.mean(axis=0)
        vectors = vectors @ np.linalg.eigh(vectors.T @ vectors)[1][:, -DIMENSIONS:]
        return [plain_words(word)[0] for word in words], _unit(vectors)


def _encode(tokenizer, words):
    session = onnxruntime.InferenceSession(hf_hub_download(ENCODER, "onnx/model.onnx"))
    for start in range(0, len(words), 256):
        batch = tokenizer.encode_batch(words[start : start + 256], padding=Padding())
        ids, mask = np.array([x.ids for x in batch]), np.array([x.attention_mask for x in batch])
        inputs = {"input_ids": ids, "attention_mask": mask, "token_type_ids": 0 * ids}
        yield from _unit((session.run(None, inputs)[0] * mask[..., None]).sum(axis=1))


def _unit(vectors):
    return (vectors / np.linalg.norm(vectors, axis=1, keepdims=True)).astype("f4")


def examples(cases):
    """Yield features, a label and a weight. A source's many events of one kind count for less."""
    labelled = []
    for case in cases:
        found = features(Texts.of(listing_of(case)))
        named = (x for x in NAMED_BY_TITLE if x in case["accepted"] and f"title:{x}" in found)
        labelled.append((found, next(named, case["accepted"][0]), case["source_name"]))
    alike = Counter((label, source) for _, label, source in labelled)
    for found, label, source in labelled:
        yield found, label, alike[label, source] ** -0.5
    blank = Texts("", "", "", "", None)
    for field, topics in (("title", subjects((ENGLISH,))), ("venue", places((ENGLISH,)))):
        for phrase, label in topics.phrases.items():
            yield features(blank._replace(**{field: " ".join(phrase)})), label, PHRASE_WEIGHT


def fit(cases, vocabulary):
    """Return the model's table: a softmax regression, on each word and on its vector."""
    words, vectors = vocabulary.ordinary(cases)
    names = [*words, *(f"{field}:{x}" for field in LISTED for x in CLASSES), PRIOR]
    rows, labels, importance = zip(*examples(cases), strict=True)
    matrix = _matrix(rows, names)
    is_word = slice(len(words))

    rarity = np.log(len(cases) / (matrix[: len(cases), is_word].getnnz(axis=0) + 20)) / 5
    freedom = np.r_[WORD_FREEDOM * rarity, [LIST_FREEDOM] * len(LISTED) * len(CLASSES), 1]
    vectors = vectors * freedom[is_word, None]
    weights = np.zeros((len(names), len(CLASSES)))
    weights[len(words) : -1] = np.vstack([np.eye(len(CLASSES)) * x for x in LISTED.values()])
    used = np.flatnonzero(matrix.getnnz(axis=0))
    shared, own = _regress(
        matrix[:, is_word] @ vectors,
        (matrix @ sparse.diags(freedom)).tocsr()[:, used],
        matrix @ weights,
        np.array([[label == x for x in CLASSES] for label in labels]),
        np.array(importance)[:, None],
    )
    weights[used] += own * freedom[used, None]
    weights[is_word] += vectors @ shared
    return HEADER + "".join(map(_line, names, weights))


def _matrix(rows, names):
    column = {name: n for n, name in enumerate(names)}
    cells = [(v, n, column[k]) for n, row in enumerate(rows) for k, v in row.items() if k in column]
    values, *places_of_values = zip(*cells, strict=True)
    return sparse.csr_matrix((values, places_of_values), shape=(len(rows), len(names)))


def _regress(dense, scattered, offsets, truth, importance):
    """Return the weights of the dense and of the scattered columns, with a squared penalty."""

    def loss(flat):
        weights = flat.reshape(-1, len(CLASSES))
        scores = offsets + dense @ weights[:DIMENSIONS] + scattered @ weights[DIMENSIONS:]
        odds = np.exp(scores - scores.max(axis=1, keepdims=True))
        chances = odds / odds.sum(axis=1, keepdims=True)
        errors = (chances - truth) * importance
        slope = np.vstack([dense.T @ errors, scattered.T @ errors]) + weights
        return flat @ flat / 2 - np.log(chances[truth]) @ importance[:, 0], slope.ravel()

    start = np.zeros((DIMENSIONS + scattered.shape[1]) * len(CLASSES))
    best = minimize(loss, start, jac=True, method="L-BFGS-B", options={"maxiter": 60, "maxcor": 5})
    return np.split(best.x.reshape(-1, len(CLASSES)), [DIMENSIONS])


def _line(name, weights):
    ranked = sorted(zip(CLASSES, weights, strict=True), key=lambda pair: -abs(pair[1]))
    if name.isalpha():
        ranked = [pair for pair in ranked[:MOST_WEIGHTS] if abs(pair[1]) >= SMALLEST_WEIGHT]
    elif name != PRIOR:
        ranked = [pair for pair in ranked if abs(pair[1]) >= 0.05]
    return f"{name}\t{' '.join(f'{x}={weight:.1f}' for x, weight in ranked)}\n" if ranked else ""


def marks(cases, table):
    """Derive each event as the product does, and say if it is right; None if it has no category."""
    model = Model(table)
    for case in cases:
        listing = listing_of(case)
        event = choose_event([listing], {})
        curation.fill_gaps(event, [listing], model)
        category = event.chosen.category
        yield None if category in (None, OTHER) else category in case["accepted"]


def report(name, found):
    right, given = found.count(True), len(found) - found.count(None)
    figures = right / len(found), right / given, given / len(found)
    print(
        f"{name:16}{len(found):6}  "
        + "right {:.3f}  precision {:.3f}  given {:.3f}".format(*figures)
    )


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("events", type=Path, metavar="EVENTS")
    parser.add_argument("dictionary", type=Path, metavar="DICTIONARY")
    parser.add_argument("--never-fit", metavar="REGION", help="score this region, but fit without")
    parser.add_argument("--write", action="store_true", help="replace the shipped model")
    options = parser.parse_args()
    cases = list(map(json.loads, options.events.read_text(encoding="utf-8").splitlines()))
    fitted = [case for case in cases if case["set"] != options.never_fit]
    vocabulary = Vocabulary(options.dictionary, fitted)
    every = []
    for region in sorted({case["set"] for case in cases}):
        table = fit([case for case in fitted if case["set"] != region], vocabulary)
        found = list(marks([case for case in cases if case["set"] == region], table))
        report(region, found)
        every += found
    report("all", every)
    if options.write:
        path = Path(curation.__file__).with_name(WEIGHTS_FILE)
        path.write_text(fit(fitted, vocabulary), encoding="utf-8")


if __name__ == "__main__":
    main()
