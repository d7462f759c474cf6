"""With real models, which run in processes of their own, since other tests load FAISS."""

import subprocess
import sys
from importlib.util import find_spec
from random import Random

import pytest

import wordstab

pytestmark = [
    pytest.mark.neural,
    pytest.mark.skipif(not find_spec("transformers"), reason="needs the extra `neural`"),
]

MODEL = "sentence-transformers/all-MiniLM-L6-v2"
BANKS = {
    "money": ["The bank raised the interest on {} loans.", "She paid {} cheques into the bank."],
    "river": ["We saw {} ducks on the muddy bank.", "The river flooded its bank {} times."],
}
DOGS = ["The dog barked {} times.", "He walked his dog for {} miles."]

# A RoBERTa with 20 positions, of which it can use 18, whose tokenizer states no limit.
SHORT_ROBERTA = """
import sys, transformers
tokenizer = transformers.AutoTokenizer.from_pretrained(sys.argv[1], model_max_length=10**9)
config = transformers.RobertaConfig(
    vocab_size=len(tokenizer), hidden_size=8, num_hidden_layers=1, num_attention_heads=1,
    intermediate_size=8, max_position_embeddings=20, pad_token_id=1,
)
transformers.RobertaModel(config).save_pretrained(sys.argv[2])
tokenizer.save_pretrained(sys.argv[2])
"""


@pytest.fixture
def banks(tmp_path, db):
    random, lines = Random(0), ["text,topic"]
    for topic, forms in BANKS.items():
        for number in range(30):
            sentences = (random.choice(each).format(number) for each in (forms, DOGS))
            lines.append(f"{' '.join(sentences)} A cat{' and so' * 40} slept {number}.,{topic}")
    (tmp_path / "banks.csv").write_text("\n".join(lines))
    wordstab.ingest_corpus("banks", tmp_path / "banks.csv", text_column="text", as_is=True, db=db)
    return {"by": "topic", "min_count": 5, "jobs": 1, "db": db}


def encoded(db):
    return wordstab.query("from store.encoded_uses", db=db).num_rows


def test_an_encoder_tells_two_senses_apart_and_reads_each_use_once(banks, db):
    asked = banks | {"encoder": MODEL, "max_uses": 40}
    bank, dog = wordstab.contrast("banks", words="bank,dog", **asked).rows
    assert bank["word"] == "bank"
    assert bank["q_value"] < 0.01 < dog["q_value"]
    assert bank["change_low"] > dog["change_high"]
    assert encoded(db) == 80
    assert wordstab.contrast("banks", words="bank", **asked).rows[0]["change"] == bank["change"]
    assert encoded(db) == 80


def test_a_long_sentence_fits_a_model_that_counts_positions_from_two(banks, db, tmp_path):
    model = tmp_path / "short"
    subprocess.run([sys.executable, "-c", SHORT_ROBERTA, MODEL, model], check=True)
    assert wordstab.contrast("banks", words="slept", encoder=str(model), **banks).tested_words == 1
    assert str(tmp_path) not in str(wordstab.query("from analyses", db=db).to_pylist())
    (tmp_path / "pairs.csv").write_text(f"text1,text2\n{'so ' * 40}long,short\nthe cat,a cat\n")
    wordstab.ingest_paraphrases("long", tmp_path / "pairs.csv", db=db)
    wordstab.analyze_paraphrases("long", str(model), threads=1, db=db)
    assert wordstab.query("from encodings", db=db).num_rows == 1
