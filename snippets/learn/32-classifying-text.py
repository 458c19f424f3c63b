# %% setup
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pooch
import torch
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from torch import nn
from transformers import AutoModel, AutoModelForMaskedLM, AutoTokenizer

SEED = 0
rng = np.random.default_rng(SEED)
torch.manual_seed(SEED)
device = "cuda" if torch.cuda.is_available() else "cpu"

# %% data
URL = (
    "https://raw.githubusercontent.com/PolyAI-LDN/task-specific-datasets/"
    "57ec275d8078af65b7731c2a98be812d844a6d6b/banking_data/"
)
TRAIN = "sha256:b06e26ac675513959a63135f11b94ea7786ed02da65db93a5650d8838cbc664b"
TEST = "sha256:d12d6e3bc4c3103966ae786dc435913c0c563dfa328f5a3646d0e62cfeeb474d"
full = pd.read_csv(pooch.retrieve(URL + "train.csv", known_hash=TRAIN))
test = pd.read_csv(pooch.retrieve(URL + "test.csv", known_hash=TEST))

classes = sorted(name for name in set(full["category"]) if "transfer" in name)
full, test = (rows[rows["category"].isin(classes)] for rows in (full, test))
full["y"], test["y"] = (rows["category"].map(classes.index) for rows in (full, test))
train = full.groupby("y").sample(8, random_state=SEED)

# %% bag
texts = ["my card my pin", "my card", "my fee", "my loan"]
vocabulary = ["card", "fee", "loan", "my", "pin"]
C = np.array([[text.split().count(word) for word in vocabulary] for text in texts])
print(C)

# %% draw_bag
drawn = [str(word) for word in rng.choice(["card", "fee", "my"], 5)]
drawn.insert(rng.integers(5), "late")
bag = tuple(drawn.count(word) for word in ["card", "fee", "my"])
counted = CountVectorizer(vocabulary=["card", "fee", "my"]).transform([" ".join(drawn)])

# %% weights
idf = np.log(len(C) / (C > 0).sum(axis=0))
print((C * idf)[0].round(2))

# %% draw_idf
times, holders = int(rng.integers(2, 5)), int(rng.choice([5, 10, 20]))
ratio = int(rng.choice([4, 5, 8, 10, 20]))


# %% baseline
def tfidf_accuracy(rows: pd.DataFrame) -> float:
    vectoriser = TfidfVectorizer()
    X = vectoriser.fit_transform(rows["text"])
    classifier = LogisticRegression(C=10).fit(X, rows["y"])
    return classifier.score(vectoriser.transform(test["text"]), test["y"])


few, many = tfidf_accuracy(train), tfidf_accuracy(full)

# %% masked
BERT = "google-bert/bert-base-uncased"
bert_tokeniser = AutoTokenizer.from_pretrained(BERT)
bert = AutoModelForMaskedLM.from_pretrained(BERT)
for text in [
    "I went to the [MASK] to open an account.",
    "I went to the [MASK] to swim.",
]:
    ids = bert_tokeniser(text, return_tensors="pt")["input_ids"]
    logits = bert(ids).logits[ids == bert_tokeniser.mask_token_id]
    print(bert_tokeniser.decode(logits.argmax()))

# %% draw_masked
inverse = tuple(int(n) for n in rng.choice(np.arange(2, 11), 2, replace=False))
length = int(rng.integers(10, 16))

# %% encode
NAME = "sentence-transformers/all-MiniLM-L6-v2"
tokeniser = AutoTokenizer.from_pretrained(NAME)
encoder = AutoModel.from_pretrained(NAME).to(device)


def encode(texts: pd.Series) -> torch.Tensor:
    batch = tokeniser(
        list(texts), padding=True, truncation=True, max_length=32, return_tensors="pt"
    ).to(device)
    vectors = encoder(**batch).last_hidden_state  # (B, T, 384)
    mask = batch["attention_mask"][:, :, None]
    return (vectors * mask).sum(dim=1) / mask.sum(dim=1)


# %% frozen
with torch.no_grad():
    X_train, X_test = encode(train["text"]).cpu(), encode(test["text"]).cpu()
probe = LogisticRegression(max_iter=1000).fit(X_train, train["y"])
frozen = probe.score(X_test, test["y"])

# %% draw_head
d, k = int(rng.choice([100, 200, 300, 400])), int(rng.integers(3, 10))

# %% fine_tune
head = nn.Linear(384, len(classes))
head.weight.data = torch.tensor(probe.coef_, dtype=torch.float32)
head.bias.data = torch.tensor(probe.intercept_, dtype=torch.float32)
head.to(device)
y = torch.tensor(train["y"].to_numpy(), device=device)

optimiser = torch.optim.AdamW([*encoder.parameters(), *head.parameters()], lr=5e-5)
encoder.train()
for _ in range(3):
    for rows in torch.randperm(len(train)).split(16):
        logits = head(encode(train["text"].iloc[rows]))
        loss = nn.functional.cross_entropy(logits, y[rows])
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()

encoder.eval()
with torch.no_grad():
    guesses = head(encode(test["text"])).argmax(dim=1).cpu().numpy()
tuned = np.mean(guesses == test["y"])

# %% scores_plot
scores = {
    "TF-IDF": few,
    "frozen encoder": frozen,
    "fine-tuned encoder": tuned,
    "TF-IDF, all the labels": many,
}
fig, ax = plt.subplots(figsize=(5.8, 2.4))
bars = ax.barh(list(scores), list(scores.values()), color=["C0", "C0", "C0", "gray"])
ax.bar_label(bars, fmt="{:.0%}", padding=3)
ax.invert_yaxis()
ax.set(xlabel="test accuracy", xlim=(0, 1))
plt.show()

# %% stale
lower, upper = nn.Linear(3, 3), nn.Linear(3, 2)
inputs = torch.randn(4, 3)
with torch.no_grad():
    stored = lower(inputs)
upper(stored).square().sum().backward()
learns = (lower.weight.grad is not None, upper.weight.grad is not None)


# %% nearest_text
def nearest_text(C: np.ndarray, new: np.ndarray) -> np.ndarray:
    """For each row of new, the index of the most similar row of C under TF-IDF."""
    idf = np.log(len(C) / (C > 0).sum(axis=0))
    X = C * idf
    X /= np.linalg.norm(X, axis=1, keepdims=True)
    return ((new * idf) @ X.T).argmax(axis=1)


# %% check_nearest_text
from collections.abc import Callable

import numpy as np


def check_nearest_text(nearest_text: Callable[..., np.ndarray]) -> None:
    rng = np.random.default_rng(0)
    for n, V, m in [(3, 4, 2), (5, 8, 20), (9, 15, 60)]:
        C = rng.integers(1, 5, (n, V)) * (rng.random((n, V)) < 0.4)
        C[:, :n] += np.eye(n, dtype=int)
        C[0, n:] += 1
        new = rng.integers(0, 4, (m, V))
        idf = np.array([np.log(n / np.count_nonzero(column)) for column in C.T])
        found = nearest_text(C.copy(), new.copy())
        assert np.shape(found) == (m,), "Return one index for each new text."
        for row, index in zip(new * idf, found):
            matches = [row @ x / np.sqrt(x @ x) for x in C * idf]
            assert matches[index] > max(matches) - 1e-9, "Another text is more similar."
