"""A Hugging Face model as a function from phrases to word vectors. Imports PyTorch."""

import sys
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import torch
import transformers

from wordstab.arrays import Vectors
from wordstab.compute.explaining.paraphrases.cosines import Reading
from wordstab.db.quotations import Quotation
from wordstab.errors import InputError

_PIECES_A_BATCH = 1024
_MAX_PIECES = 4096  # for a model that states no limit
_PIECES_A_USE = 96
_LAST_LAYERS = 4


class Encoder:
    def __init__(self, model: str, device: str | None, special_tokens: bool) -> None:
        self._special_tokens = special_tokens
        library: Any = transformers
        library.logging.set_verbosity_error()
        if not sys.stderr.isatty():
            library.logging.disable_progress_bar()
        try:
            self._tokenizer = library.AutoTokenizer.from_pretrained(model, trust_remote_code=False)
            network, loaded = library.AutoModel.from_pretrained(
                model, dtype=torch.float32, output_loading_info=True, trust_remote_code=False
            )
        except Exception as error:  # the hub, safetensors and tokenizers each have their own
            raise InputError(
                f"Cannot load {model!r} ({str(error).strip().splitlines()[0][:200]}); give a "
                "Hugging Face model's name, or a folder made by save_pretrained."
            ) from error
        # transformers fills in missing weights at random, and a missing vocabulary with none.
        used = (key for key in loaded["missing_keys"] if not key.startswith(("pooler", "decoder")))
        if missing := sorted(used):
            raise InputError(f"{model!r} has no weights for {missing[0]}; give a whole model.")
        if not self._tokenizer.is_fast or len(self._tokenizer) <= len(
            self._tokenizer.all_special_ids
        ):
            raise InputError(f"{model!r} has no tokenizer that gives offsets; add tokenizer.json.")
        config = network.config
        # The hub's cache keeps a model's files in a folder that is named for their commit.
        self.revision = Path(library.utils.cached_file(model, "config.json")).parent.name
        self._limit = min(self._tokenizer.model_max_length, _positions(network))
        network = network.get_encoder() if config.is_encoder_decoder else network
        found = torch.accelerator.current_accelerator(check_available=True)
        self._device = device or found or "cpu"
        try:
            self._network = network.to(self._device).eval()
        except (RuntimeError, AssertionError, ImportError) as error:
            reason = str(error).splitlines()[0][:200]
            raise InputError(f"Cannot use {self._device} ({reason}); try --device cpu.") from error

    def read(self, phrases: Sequence[str]) -> dict[str, Reading]:
        if not phrases:
            return {}
        cut = self._tokenizer(
            list(phrases), truncation=True, max_length=self._limit, return_offsets_mapping=True
        )
        pieces, readings = cut["input_ids"], {}
        for batch in length_batches([len(each) for each in pieces]):
            for row, states in zip(batch, self._states([pieces[i] for i in batch]), strict=True):
                reading = _reading(phrases[row], cut["offset_mapping"][row], states)
                if self._special_tokens:
                    reading = replace(reading, whole=states[: len(pieces[row])].mean(axis=0))
                readings[phrases[row]] = reading
        return readings

    def read_uses(self, uses: Sequence[Quotation]) -> Vectors:
        """For each use, the mean of its word's pieces in the last layers, or else zero."""
        cut = self._tokenizer(
            ["".join(use) for use in uses],
            return_offsets_mapping=True,
            return_special_tokens_mask=True,
        )
        limit, pieces, marks = min(self._limit, _PIECES_A_USE), [], []
        for row, use in enumerate(uses):
            starts, ends = np.reshape(cut["offset_mapping"][row], (-1, 2)).T
            is_word = (ends > len(use.before)) & (starts < len(use.before) + len(use.word))
            # A long passage loses what is furthest from the word, and keeps its special tokens.
            away = np.abs(np.arange(len(starts)) - is_word.argmax())
            away[np.array(cut["special_tokens_mask"][row], bool)] = -1
            kept = np.sort(np.argsort(away, kind="stable")[:limit])
            pieces.append(np.array(cut["input_ids"][row])[kept].tolist())
            marks.append(is_word[kept] / max(is_word[kept].sum(), 1))
        vectors = {}
        for batch in length_batches([len(each) for each in pieces]):
            for row, states in zip(batch, self._states([pieces[i] for i in batch]), strict=True):
                vectors[row] = marks[row] @ states[: len(marks[row]), -_LAST_LAYERS:].mean(axis=1)
        return np.array([vectors[row] for row in range(len(uses))], np.float32)

    def _states(self, pieces: Sequence[Sequence[int]]) -> Vectors:
        """By phrase, piece, layer and dimension."""
        ids = np.full((len(pieces), max(1, *map(len, pieces))), self._tokenizer.pad_token_id or 0)
        mask = np.zeros_like(ids)
        for row, each in enumerate(pieces):
            ids[row, : len(each)], mask[row, : len(each)] = each, 1
        with torch.inference_mode():
            layers = self._network(
                input_ids=torch.as_tensor(ids, device=self._device),
                attention_mask=torch.as_tensor(mask, device=self._device),
                output_hidden_states=True,
            ).hidden_states
            states: Vectors = torch.stack(layers, dim=2).cpu().numpy()
        return states


def _positions(network: Any) -> int:
    """How many pieces the network can number. RoBERTa and its kin count from after the padding."""
    positions = getattr(network.config, "max_position_embeddings", -1)
    table = getattr(getattr(network, "embeddings", None), "position_embeddings", None)
    padding = getattr(table, "padding_idx", None)
    return int(
        positions - (0 if padding is None else padding + 1) if positions > 0 else _MAX_PIECES
    )


def length_batches(lengths: Sequence[int]) -> Iterator[list[int]]:
    """Indices in batches where padding adds a tenth at most."""
    batch: list[int] = []
    for index in sorted(range(len(lengths)), key=lengths.__getitem__):
        is_full = (len(batch) + 1) * lengths[index] > _PIECES_A_BATCH
        if batch and (is_full or lengths[index] > 1.1 * lengths[batch[0]]):
            yield batch
            batch = []
        batch.append(index)
    yield batch


def _reading(phrase: str, offsets: Sequence[tuple[int, int]], states: Vectors) -> Reading:
    """A word is the mean of its pieces. Special tokens span no text, and belong to no word."""
    word_ends = np.cumsum([len(word) + 1 for word in phrase.split(" ")]) - 1
    shares = np.zeros((len(word_ends), len(states)), np.float32)
    for piece, (start, end) in enumerate(offsets):
        if end > start:
            shares[np.searchsorted(word_ends, start, "right"), piece] = 1
    pieces = shares.sum(axis=1)
    shares /= np.maximum(pieces, 1)[:, None]
    words = shares @ states.reshape(len(states), -1)
    return Reading(words.reshape(len(words), *states.shape[1:]), pieces.astype(np.int32))
