# %% setup
from collections import Counter, defaultdict
from itertools import pairwise

import matplotlib.pyplot as plt
import numpy as np
import torch
from sklearn.linear_model import LinearRegression, LogisticRegression
from torch import nn
from transformers import BertTokenizer

SEED = 0
rng = np.random.default_rng(SEED)
torch.manual_seed(SEED)


# %% loop
def f(n: int, step: int) -> int:
    result = 0
    for k in range(n):
        result += k * step
    return result


# %% table
a = np.array([[1, 2], [3, 4], [5, 6]])

# %% regression
X = rng.normal(size=(200, 3))
y = X @ [2, -1, 3] + rng.normal(0, 0.1, 200)
line = LinearRegression().fit(X, y)
nearby = line.coef_ + rng.normal(0, 0.1, (50, 3))
errors = [np.mean((X @ w + line.intercept_ - y) ** 2) for w in [line.coef_, *nearby]]
regression = {
    "I": len(set(line.predict(X))) == len(X),  # a different number for every row
    "II": np.argmin(errors) == 0,  # no nearby weights have a smaller error
    "III": np.all((line.predict(X) >= 0) & (line.predict(X) <= 1)),  # probabilities?
    "IV": np.allclose(line.coef_, [2, -1, 3], atol=0.05),
}


# %% letters
def letter(truth: dict[str, bool]) -> str:
    options = {"I III": "A", "II IV": "B", "I II IV": "C", "II III IV": "D"}
    return options[" ".join(name for name in truth if truth[name])]


# %% classification
label = (y + rng.normal(0, 2, 200) > 0).astype(int)
model = LogisticRegression(C=1e9, tol=1e-8).fit(X, label)
p = model.predict_proba(X)[:, 1]
squared_error_slope = X.T @ ((p - label) * p * (1 - p))
classification = {
    "I": len(set(model.predict(X))) > 2,
    "II": np.all(model.predict(X) == (X @ model.coef_[0] + model.intercept_ > 0)),
    "III": np.allclose(squared_error_slope, 0, atol=1e-3),  # is it at that minimum?
    "IV": model.score(X, label) > 0.7,
}


# %% descent
w = 0.0
for _ in range(50):
    slope = 2 * (w - 3)  # of the cost (w - 3) ** 2
    w = w - 0.1 * slope

# %% backward
weight = torch.tensor(1.0, requires_grad=True)
loss = (2 * weight - 6) ** 2
loss.backward()
print(weight.item(), weight.grad.item())

# %% approximation_plot
x, gap = np.linspace(0, 6, 400), {}
fig, ax = plt.subplots()
ax.plot(x, np.sin(x), "k--", label="sin x")
for n in [3, 6, 60]:
    hidden = np.maximum(x[:, None] - np.linspace(0, 6, n, endpoint=False), 0)
    output = LinearRegression().fit(hidden, np.sin(x)).predict(hidden)
    gap[n] = np.abs(output - np.sin(x)).max()
    if n < 60:
        ax.plot(x, output, label=f"{n} neurons")
ax.set(xlabel="$x$", ylabel="output")
ax.legend()
plt.show()

# %% kernel
row, kernel = np.array([0, 0, 0, 5, 5, 5]), np.array([-1, 1])
response = np.correlate(row, kernel)
print(response)

# %% gan
real = 3 + torch.randn(500, 1)
noise = torch.randn(500, 1)
shift = torch.zeros(1, requires_grad=True)  # the generator: fake = noise + shift
discriminator = nn.Linear(1, 1)  # a high output means "real"
nn.init.zeros_(discriminator.weight)
softplus = nn.functional.softplus


def mistakes() -> torch.Tensor:
    """Return the discriminator's cross-entropy loss."""
    on_real, on_fake = discriminator(real), discriminator(noise + shift)
    return softplus(-on_real).mean() + softplus(on_fake).mean()


def turn(parameters: list, direction: int) -> float:
    """Move one network's parameters up or down the loss. Return the loss's change."""
    before = mistakes()
    slopes = torch.autograd.grad(before, parameters)
    for parameter, slope in zip(parameters, slopes, strict=True):
        parameter.data += direction * 0.1 * slope
    return (mistakes() - before).item()


turns = [(list(discriminator.parameters()), -1), ([shift], 1)]
changes = np.array([[turn(*player) for player in turns] for _ in range(600)])

# %% attention
keys = np.array([[1, 0], [0, 1]])  # of two input words
queries = np.array([[3, 0], [0, 3]])  # for two output words
scores = np.exp(queries @ keys.T)
focus = scores / scores.sum(axis=1, keepdims=True)
print(focus.round(2))

# %% bert
tokenizer = BertTokenizer.from_pretrained("google-bert/bert-base-uncased")
pieces = tokenizer.tokenize("Snowboarding")
print(pieces)

# %% special
print(tokenizer.tokenize("Cats are great!", add_special_tokens=True))


# %% perplexity
def perplexity(probabilities: list[float]) -> float:
    """Take the probability that the model gave to each word that really came."""
    return float(np.exp(-np.mean(np.log(probabilities))))


expected, surprising = perplexity([0.5, 0.5, 0.5]), perplexity([0.1, 0.1, 0.1])

# %% cars
scenes = [[(2, 8)], [(2, 5), (5, 8)]]  # where each vehicle starts and ends
described = {
    "has a car": [len(boxes) > 0 for boxes in scenes],
    "car pixels": [{i for box in boxes for i in range(*box)} for boxes in scenes],
    "boxes": scenes,
}
differs = [name for name, (one, two) in described.items() if one != two]

# %% writer
texts = ["ali likes red .", "mei likes red .", "raj likes blue .", "siti likes music ."]
follows = defaultdict(Counter)
for text in texts:
    for word, next_word in pairwise(text.split()):
        follows[word][next_word] += 1


def write(words: list[str]) -> list[str]:
    """Add the commonest next word, again and again."""
    while words[-1] != ".":
        words = [*words, follows[words[-1]].most_common(1)[0][0]]
        print(*words)
    return words


written = write(["ali"])

# %% invented
invented = " ".join(write(["siti"]))
