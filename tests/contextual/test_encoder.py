"""With a real model, downloaded by name."""

import json
import re
import subprocess
import sys
from importlib.util import find_spec

import pytest

pytestmark = [
    pytest.mark.neural,
    pytest.mark.skipif(not find_spec("transformers"), reason="needs the extra `neural`"),
]

MODEL = "sentence-transformers/all-MiniLM-L6-v2"
PAIRS = [
    ("an unaffable cat sat", "a grumpy cat", "0-0 1-1 2-2"),
    ("they don't tokenize it", "it is left whole", "3-0"),
    ("the " * 10 + "end", "a " * 11 + "end", "10-11"),  # which share a batch, with padding
]

# One phrase at a time, by word_ids. In its own process, since other tests load FAISS.
REFERENCE = """
import json, sys, torch, transformers
name, folder, pairs = sys.argv[1], sys.argv[2], json.loads(sys.argv[3])
tokenizer = transformers.AutoTokenizer.from_pretrained(name)
model = transformers.AutoModel.from_pretrained(name)
tokenizer.save_pretrained(folder), model.save_pretrained(folder)

def words(phrase):
    cut = tokenizer(phrase.split(), is_split_into_words=True, return_tensors="pt")
    states = torch.stack(model(**cut, output_hidden_states=True).hidden_states, 2)[0]
    owners = list(enumerate(cut.word_ids()))
    places = [[p for p, w in owners if w == i] for i in range(len(phrase.split()))]
    return torch.stack([states[each].mean(0) for each in places])

def whole(phrase):
    return model(**tokenizer(phrase, return_tensors="pt")).last_hidden_state[0].mean(0)

phrases, links = [], []
wholes = [torch.cosine_similarity(whole(a), whole(b), 0).item() for a, b, _ in pairs]
for first, second, linked in pairs:
    a, b = words(first), words(second)
    phrases += torch.cosine_similarity(a.mean(0), b.mean(0)).tolist()
    for i, j in (map(int, link.split("-")) for link in linked.split()):
        links.append(torch.cosine_similarity(a[i, 1:].flatten(), b[j, 1:].flatten(), 0).item())
print(json.dumps([phrases, links, wholes]))
"""


@pytest.fixture(scope="module")
def reference(tmp_path_factory, ingest):
    too_long = ("word " * 600 + "end", "end", "600-0")
    ingest("real", "text1,text2,links\n" + "".join(",".join(p) + "\n" for p in [*PAIRS, too_long]))
    folder = tmp_path_factory.mktemp("models") / "saved"
    command = [sys.executable, "-c", REFERENCE, MODEL, folder, json.dumps(PAIRS)]
    return folder, *json.loads(subprocess.run(command, capture_output=True, check=True).stdout)


@pytest.mark.parametrize("encoder", [MODEL, "saved"])
def test_cosines_match_transformers_used_plainly(run, rows, reference, encoder):
    folder, phrases, links, _ = reference
    result = run(
        "analyze", "paraphrases", "real", MODEL if encoder == MODEL else folder, "--threads", 1
    )
    assert result.exit_code == 0, result.stderr
    assert "past the model's length" in result.stderr and "aligned_same" in result.stdout
    found = rows("from phrase_cosines where encoder = ? and pair <= 3 order by pair", encoder)
    assert [each for row in found for each in row["by_layer"]] == pytest.approx(phrases, abs=1e-4)
    found = rows(
        "from word_cosines where encoder = ? and word_group ^@ 'aligned' order by all", encoder
    )
    assert [row["concatenated"] for row in found] == pytest.approx(links, abs=1e-4)
    [stored] = rows("select revision from encodings where encoder = ?", encoder)
    assert re.fullmatch("[0-9a-f]{40}" if encoder == MODEL else "[0-9a-f]{64}", stored["revision"])
    assert "torch" not in sys.modules


def test_special_tokens_join_the_phrase_on_request(run, rows, reference):
    assert run("analyze", "paraphrases", "real", MODEL, "--special-tokens").exit_code == 0
    query = "from phrase_cosines where encoder = ? and pair <= 3 order by pair"
    found = [row["last_layer"] for row in rows(query, f"{MODEL}+special-tokens")]
    assert found == pytest.approx(reference[-1], abs=1e-4)


def test_a_damaged_folder_is_refused(run, rows, reference, tmp_path):
    (tmp_path / "config.json").write_text("{}")
    result = run("analyze", "paraphrases", "real", tmp_path)
    assert result.exit_code == 2 and "save_pretrained" in result.stderr
    assert not rows("from encodings where encoder = ?", tmp_path.name)
