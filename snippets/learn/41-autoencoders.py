# %% setup
from collections.abc import Callable

import matplotlib.pyplot as plt
import numpy as np
import torch
from sklearn.datasets import load_digits
from sklearn.decomposition import PCA
from sklearn.model_selection import train_test_split
from torch import nn

SEED = 0
rng = np.random.default_rng(SEED)
torch.manual_seed(SEED)
device = "cuda" if torch.cuda.is_available() else "cpu"

# %% by_hand
points = np.array([[1, 3], [5, 5], [8, 4]])
z = points.mean(axis=1, keepdims=True)  # encode: two numbers become one
rebuilt = np.hstack([z, z])  # decode: one number becomes two
print(np.sum((points - rebuilt) ** 2, axis=1))

# %% draw_error
low, half = rng.integers(1, 9), rng.integers(2, 12)
high = low + 2 * half

# %% copying
dots = rng.random((5, 64))
copied = dots @ np.eye(64) @ np.eye(64)  # encode, then decode
copy_error = np.sum((copied - dots) ** 2)

# %% data
pixels, labels = load_digits(return_X_y=True)
train, test, _, test_labels = train_test_split(
    pixels / 16, labels, test_size=500, random_state=SEED
)
X_train = torch.tensor(train, dtype=torch.float32, device=device)
X_test = torch.tensor(test, dtype=torch.float32, device=device)


# %% tools
def mlp(inputs: int, outputs: int) -> nn.Module:
    hidden = [nn.Linear(inputs, 128), nn.ReLU(), nn.Linear(128, 128), nn.ReLU()]
    return nn.Sequential(*hidden, nn.Linear(128, outputs)).to(device)


def fit(model: nn.Module, loss: Callable, steps: int = 2000) -> None:
    optimiser = torch.optim.Adam(model.parameters(), lr=0.003, fused=True)
    schedule = torch.optim.lr_scheduler.CosineAnnealingLR(optimiser, steps)
    for _ in range(steps):
        batch = X_train[torch.randint(len(X_train), (128,))]
        optimiser.zero_grad()
        loss(model, batch).backward()
        optimiser.step()
        schedule.step()


# %% autoencoders
def reconstruction_error(model: nn.Module, x: torch.Tensor) -> torch.Tensor:
    return ((model(x) - x) ** 2).sum(dim=1).mean()


autoencoders, errors, pca_errors, pcas = {}, {}, {}, {}
for k in [2, 8]:
    autoencoders[k] = nn.Sequential(mlp(64, k), mlp(k, 64))  # encoder, decoder
    fit(autoencoders[k], reconstruction_error)
    errors[k] = reconstruction_error(autoencoders[k], X_test).item()

    pcas[k] = PCA(k).fit(train)
    by_pca = pcas[k].inverse_transform(pcas[k].transform(test))
    pca_errors[k] = ((by_pca - test) ** 2).sum(axis=1).mean()


# %% rebuilt_plot
def show(rows: dict[str, np.ndarray]) -> None:
    _, axes = plt.subplots(len(rows), figsize=(6.4, 0.7 * len(rows)))
    for ax, (name, row) in zip(axes, rows.items()):
        framed = np.pad(row[:10].reshape(-1, 8, 8), ((0, 0), (0, 0), (1, 1)))
        ax.imshow(np.hstack(framed), cmap="gray_r", vmin=0, vmax=1)
        ax.set(xticks=[], yticks=[])
        ax.set_ylabel(name, rotation=0, ha="right", va="center")
    plt.show()


one_of_each = [np.argmax(test_labels == digit) for digit in range(10)]
chosen = test[one_of_each]
show(
    {
        "real": chosen,
        "PCA": pcas[2].inverse_transform(pcas[2].transform(chosen)),
        "autoencoder": autoencoders[2](X_test[one_of_each]).numpy(force=True),
    }
)

# %% latent_plot
latent = autoencoders[2][0](X_test).numpy(force=True)
fig, ax = plt.subplots(figsize=(5.6, 4))
for digit in range(10):
    mine = latent[test_labels == digit][:25]
    ax.scatter(*mine.T, marker=f"${digit}$", color=f"C{digit % 7}", linewidths=0.3)
ax.set(xlabel="$z_1$", ylabel="$z_2$")
plt.show()

# %% draw_penalty
m1, m2 = rng.integers(1, 8), -rng.integers(2, 7)


# %% vae
class VAE(nn.Module):
    def __init__(self, k: int) -> None:
        super().__init__()
        self.encoder = mlp(64, 2 * k)
        self.decoder = mlp(k, 64)


def vae_loss(model: VAE, x: torch.Tensor, beta: float = 0.1) -> torch.Tensor:
    mu, log_var = model.encoder(x).chunk(2, dim=1)  # cut into two halves
    z = mu + torch.exp(log_var / 2) * torch.randn_like(mu)
    error = ((model.decoder(z) - x) ** 2).sum(dim=1)
    kl = (mu**2 + log_var.exp() - 1 - log_var).sum(dim=1) / 2
    return (error + beta * kl).mean()


vae = VAE(8)
fit(vae, vae_loss)

# %% collapse
strict = VAE(8)
fit(strict, lambda model, x: vae_loss(model, x, beta=100), steps=300)
means = strict.encoder(X_test)[:, :8]
outputs = strict.decoder(means)
spread = outputs.var(dim=0).sum() / X_test.var(dim=0).sum()

# %% sample
noise = torch.randn(500, 8, device=device)
samples = {
    "Gaussian": rng.multivariate_normal(train.mean(axis=0), np.cov(train.T), 500),
    "autoencoder": autoencoders[8][1](noise).numpy(force=True),
    "VAE": vae.decoder(noise).numpy(force=True),
    "real": train[:500],
}

# %% samples_plot
show(samples)


# %% distances
def distances(images: np.ndarray) -> tuple[float, float]:
    """Mean distance from a sample to a real image, and from a real image to one."""
    table = np.linalg.norm(images.clip(0, 1)[:, None] - test[None], axis=2)
    return table.min(axis=1).mean(), table.min(axis=0).mean()


scores = {name: distances(images) for name, images in samples.items()}
vae_error = ((vae.decoder(vae.encoder(X_test)[:, :8]) - X_test) ** 2).sum(1).mean()


# %% linear_vae
def linear_vae_loss(
    X: np.ndarray,
    mu: np.ndarray,
    log_var: np.ndarray,
    epsilon: np.ndarray,
    W: np.ndarray,
    beta: float,
) -> float:
    """The mean VAE loss of a batch, with the decoder z @ W."""
    z = mu + np.exp(log_var / 2) * epsilon
    error = np.sum((z @ W - X) ** 2, axis=1)
    kl = np.sum(mu**2 + np.exp(log_var) - 1 - log_var, axis=1) / 2
    return np.mean(error + beta * kl)


# %% check_linear_vae
from collections.abc import Callable

import numpy as np


def check_linear_vae(linear_vae_loss: Callable[..., float]) -> None:
    rng = np.random.default_rng(0)
    for n, k, d, beta in [(1, 1, 1, 0.0), (1, 1, 2, 1.0), (5, 3, 4, 0.3)]:
        X, W = rng.normal(size=(n, d)), rng.normal(size=(k, d))
        mu, epsilon = rng.normal(size=(2, n, k))
        sigma = rng.uniform(0.2, 3, size=(n, k))
        expected = 0.0
        for x, m, s, e in zip(X, mu, sigma, epsilon):
            kl = (m @ m + s @ s - k) / 2 - np.log(s.prod())
            expected += (np.linalg.norm(W.T @ (m + s * e) - x) ** 2 + beta * kl) / n
        found = linear_vae_loss(X, mu, 2 * np.log(sigma), epsilon, W, beta)
        assert np.ndim(found) == 0, "Return one number."
        assert np.isclose(found, expected), (
            f"With n = {n}, k = {k}, d = {d} and beta = {beta}, "
            f"expected {expected:.4f}, but got {found:.4f}."
        )
