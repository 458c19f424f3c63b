# %% setup
import re
from collections.abc import Callable

import matplotlib.pyplot as plt
import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer

# %% notes
question = "How does machine learning work?"
notes = [
    "Artificial intelligence lets computers do tasks that need thought.",
    "Machine learning finds its own rules in examples.",
    "Deep learning trains networks that have many layers.",
    "Data scientists use statistics and machine learning.",
    "Neural networks are loosely modelled on the brain.",
]


# %% answer
def answer(question: str, notes: list[str]) -> tuple[list[int], str]:
    """Return the positions of the two best notes, best first, and a reply."""
    texts = [re.findall(r"\w+", text.lower()) for text in [question, *notes]]
    vocabulary = sorted({word for text in texts for word in text})
    counts = np.array([[text.count(word) for word in vocabulary] for text in texts])

    holders = (counts[1:] > 0).sum(axis=0)  # how many notes have each word
    idf = 1 + np.log((1 + len(notes)) / (1 + holders))
    vectors = counts * idf
    vectors = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)

    cosines = vectors[1:] @ vectors[0]
    best = np.argsort(-cosines, kind="stable")[:2].tolist()
    found = [notes[i] for i in best if cosines[i] > 0]
    return best, " ".join(found) or "The notes do not say."


# %% check_answer
from collections.abc import Callable

import numpy as np


def check_answer(answer: Callable[..., tuple]) -> None:
    rng = np.random.default_rng(0)
    names = "ant bee cat dog eel fox gnu hen jay owl pig ram rat yak elk emu cod ape"
    for trap in ("none", "capitals", "length", "padding", "rare", "less common"):
        words = rng.permutation(names.split()).tolist()
        a, b, c = words[:3]
        ranked = [[a, b, c, words[3]], [a, b, *words[4:6]], words[6:10]]
        if trap == "capitals":
            ranked[0] = [word.title() for word in ranked[0]]
        if trap == "length":
            ranked[2] = [a, *words[6:]] * 6
        ranked += [["oak", "elm"], ["ash", "fir"], ["yew", "ivy"]]
        if trap == "padding":  # it has every word, but only because it is so long
            ranked[2] = [a, b, c, *(f"pad{i}" for i in range(80))]
            ranked += [[f"tree{i}", f"bush{i}"] for i in range(6)]
        question = [a, b, c]
        if trap in ("rare", "less common"):  # a commoner word must not count for more
            question += ["the", "and"]
            ranked[1:3] = [["the", "and", *words[4:6]], words[6:10]]
            for i in range(42):
                shared = [words[i % 3]] if trap == "less common" else []
                pads = [f"pad{i % 7}x{j}" for j in range(20)]
                ranked.append([question[3 + i % 2], *shared, *pads])
        order = rng.permutation(len(ranked)).tolist()
        notes = [" ".join(ranked[rank]) for rank in order]
        expected = [order.index(0), order.index(1)]
        best, reply = answer(" ".join(question), notes)
        assert list(best) == expected, f"expected the notes {expected}, got {best}"
        quote = notes[expected[0]].lower()
        assert quote in reply.lower(), f"{reply!r} does not quote the best note"


# %% compare
def by_spaces(text: str) -> list[str]:
    return text.lower().split()


def by_letters(text: str) -> list[str]:
    return re.findall(r"\w+", text.lower())


def cosines(
    split: Callable, idf: bool, question: str = question, notes: list[str] = notes
) -> np.ndarray:
    vocabulary = sorted(set(split(" ".join([question, *notes]))))
    model = TfidfVectorizer(analyzer=split, vocabulary=vocabulary, use_idf=idf)
    return model.fit_transform(notes) @ model.transform([question]).toarray()[0]


official = cosines(by_spaces, idf=False)
cleaned = cosines(by_letters, idf=False)
weighted = cosines(by_letters, idf=True)
agree = np.argsort(-weighted)[:2].tolist() == answer(question, notes)[0]

# IDF does not change the order of our notes, so test it on random texts too.
rng = np.random.default_rng(0)
for _ in range(100):
    q, *texts = (" ".join(rng.choice(list("abcdefghij"), 5)) for _ in range(7))
    expected = cosines(by_letters, True, q, texts)
    agree &= np.allclose(expected[answer(q, texts)[0]], -np.sort(-expected)[:2])

# %% cosines_plot
fig, ax = plt.subplots(figsize=(6.4, 3.4))
ax.bar(np.arange(5) - 0.2, official, 0.4, label="split at spaces")
ax.bar(np.arange(5) + 0.2, cleaned, 0.4, label="punctuation removed")
ax.set(xlabel="position of the note", ylabel="cosine with the question", ylim=(0, 0.45))
ax.legend(loc="upper left", ncols=2)
plt.show()

# %% drills
doubled = cosines(by_letters, True, f"{question} {question}")
reworded = cosines(by_letters, True, "Can a program teach itself?")
