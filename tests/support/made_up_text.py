from random import Random


def topic_documents(seed=0, documents=60, topics=8, words_a_topic=15, sentences=12):
    """Documents as lists of sentences. A sentence keeps to one topic: t3w0, t3w7, ..."""
    random = Random(seed)
    weights = [1 / (rank + 2) for rank in range(words_a_topic)]

    def sentence():
        topic = random.randrange(topics)
        ranks = random.choices(range(words_a_topic), weights, k=random.randint(4, 12))
        return " ".join(f"t{topic}w{rank}" for rank in ranks)

    return [[sentence() for _ in range(sentences)] for _ in range(documents)]


def write_corpus(folder, **options):
    """Writes a folder of made-up text, a file for each year from 1850, a sentence a line."""
    folder.mkdir(parents=True)
    for number, sentences in enumerate(topic_documents(**options)):
        (folder / f"{1850 + number}.txt").write_text("\n".join(sentences) + "\n")
    return folder
