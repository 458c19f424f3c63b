# %% setup
from fractions import Fraction

import matplotlib.pyplot as plt
import numpy as np
import torch
from sklearn.datasets import load_digits
from sklearn.model_selection import train_test_split
from sklearn.neighbors import KNeighborsClassifier
from torch import nn
from torch.nn.functional import logsigmoid

SEED = 0
rng = np.random.default_rng(SEED)
torch.manual_seed(SEED)
device = "cuda" if torch.cuda.is_available() else "cpu"

# %% draw_loss
on_real, on_fake = rng.integers(6, 10) / 10, rng.integers(1, 5) / 10
pair_loss = -np.log(on_real) - np.log(1 - on_fake)

# %% best
p_data = np.array([0.6, 0.2, 0.2])
p_g = np.array([0.2, 0.2, 0.6])
D_best = p_data / (p_data + p_g)
loss = -np.sum(p_data * np.log(D_best) + p_g * np.log(1 - D_best))
print(D_best.round(2), round(loss, 3))

# %% draw_best
real_share, fake_share = rng.choice(np.arange(5, 50, 5), 2, replace=False).tolist()
guesses = np.linspace(0.0001, 0.9999, 9999)
costs = -real_share * np.log(guesses) - fake_share * np.log(1 - guesses)
best = Fraction(real_share, real_share + fake_share)

# %% slopes_plot
logit = np.linspace(-6, 4, 200)
verdict = 1 / (1 + np.exp(-logit))
fig, ax = plt.subplots(figsize=(5.2, 3))
ax.plot(logit, -np.log(verdict), label=r"$-\ln D$")
ax.plot(logit, np.log(1 - verdict), "--", label=r"$\ln (1 - D)$")
ax.set(xlabel="the discriminator's logit for a sample", ylabel="generator's loss")
ax.legend()
plt.show()

# %% data
pixels, labels = load_digits(return_X_y=True)
train, test, train_labels, _ = train_test_split(
    pixels / 16, labels, test_size=500, random_state=SEED
)
X_train = torch.tensor(train, dtype=torch.float32, device=device)


# %% networks
def mlp(inputs: int, outputs: int) -> nn.Module:
    first = [nn.Linear(inputs, 128), nn.LeakyReLU(0.2)]
    second = [nn.Linear(128, 128), nn.LeakyReLU(0.2)]
    return nn.Sequential(*first, *second, nn.Linear(128, outputs))


G = nn.Sequential(mlp(16, 64), nn.Sigmoid()).to(device)  # pixels between 0 and 1
D = mlp(64, 1).to(device)  # gives a logit
settings = {"lr": 0.002, "betas": (0.5, 0.999), "fused": True}
optimiser_G = torch.optim.Adam(G.parameters(), **settings)
optimiser_D = torch.optim.Adam(D.parameters(), **settings)

# %% train
noise = torch.randn(500, 16, device=device)
samples = {}
for step in range(1, 5001):
    real = X_train[torch.randint(len(X_train), (64,))]
    fake = G(torch.randn(64, 16, device=device))

    loss_D = -logsigmoid(D(real)).mean() - logsigmoid(-D(fake.detach())).mean()
    optimiser_D.zero_grad()
    loss_D.backward()
    optimiser_D.step()

    loss_G = -logsigmoid(D(fake)).mean()
    optimiser_G.zero_grad()
    loss_G.backward()
    optimiser_G.step()

    if step in (150, 1000, 5000):
        samples[f"step {step}"] = G(noise).numpy(force=True)


# %% detached
G.zero_grad()
D.zero_grad()
fake = G(noise)
(-logsigmoid(D(fake.detach())).mean()).backward()
reaches_G = any(weight.grad is not None for weight in G.parameters())
reaches_D = any(weight.grad is not None for weight in D.parameters())


# %% distances
def distances(images: np.ndarray) -> tuple[float, float]:
    """Mean distance from a sample to a real image, and from a real image to one."""
    table = np.linalg.norm(images.clip(0, 1)[:, None] - test[None], axis=2)
    return table.min(axis=1).mean(), table.min(axis=0).mean()


samples["Gaussian"] = rng.multivariate_normal(train.mean(axis=0), np.cov(train.T), 500)
samples["real"] = train[:500]
scores = {name: distances(images) for name, images in samples.items()}
one_image = distances(train[:1])

reader = KNeighborsClassifier(1).fit(train, train_labels)
counts = {
    name: np.bincount(reader.predict(images), minlength=10)
    for name, images in samples.items()
}

# %% samples_plot
fig, axes = plt.subplots(len(samples), figsize=(6.4, 3.5))
for ax, (name, row) in zip(axes, samples.items()):
    framed = np.pad(row[:10].reshape(-1, 8, 8), ((0, 0), (0, 0), (1, 1)))
    ax.imshow(np.hstack(framed), cmap="gray_r", vmin=0, vmax=1)
    ax.set(xticks=[], yticks=[])
    ax.set_ylabel(name, rotation=0, ha="right", va="center")
plt.show()

# %% counts_plot
fig, axes = plt.subplots(1, 2, figsize=(6.4, 2.6), sharey=True)
for ax, name in zip(axes, ["step 150", "step 5000"]):
    ax.bar(range(10), counts[name])
    ax.set(title=name, xlabel="nearest digit", xticks=range(10))
axes[0].set_ylabel("samples")
plt.show()


# %% best_loss
def best_loss(real: np.ndarray, fake: np.ndarray) -> float:
    """The loss of the best discriminator, for two arrays of kinds."""
    total = 0.0
    for kind in np.unique(np.concatenate([real, fake])):
        a, b = np.mean(real == kind), np.mean(fake == kind)
        if a > 0 and b > 0:
            total -= a * np.log(a / (a + b)) + b * np.log(b / (a + b))
    return total


# %% check_best_loss
from collections.abc import Callable

import numpy as np


def check_best_loss(best_loss: Callable[..., float]) -> None:
    D = np.linspace(1e-9, 1 - 1e-9, 20_001)
    cases = [([0, 1], [1, 0]), ([0, 0, 0, 1], [0, 1]), ([0], [1, 1])]
    cases += [(list(range(10)), [8, 8, 8]), ([2, 2, 5, 7], [5, 5, 5, 7, 9])]
    for real, fake in cases:
        expected = 0.0
        for kind in set(real + fake):
            a, b = real.count(kind) / len(real), fake.count(kind) / len(fake)
            expected += np.min(-a * np.log(D) - b * np.log(1 - D))
        found = best_loss(np.array(real), np.array(fake))
        assert np.isclose(found, expected, atol=1e-5), (
            f"For real = {real} and fake = {fake}, "
            f"expected {expected:.4f}, but got {found}."
        )
