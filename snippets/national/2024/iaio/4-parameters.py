# %% setup
import matplotlib.pyplot as plt
from torch import nn

# %% embedding
V, d, f = 8192, 512, 2048


def count(module: nn.Module) -> int:
    return sum(parameter.numel() for parameter in module.parameters())


embedding = nn.Embedding(V, d)


# %% feed_forward
def feed_forward(d: int, f: int, bias: bool) -> nn.Module:
    return nn.Sequential(nn.Linear(d, f, bias), nn.ReLU(), nn.Linear(f, d, bias))


plain, with_biases = feed_forward(d, f, bias=False), feed_forward(d, f, bias=True)

# %% sizes_plot
fig, ax = plt.subplots(figsize=(6.4, 2.2))
for name, left, bottom, width, colour in [
    ("embedding table", 0, 1.5 * d, V, "C0"),
    ("first layer", 0, 0, f, "C1"),
    ("second layer", f, 0, f, "C1"),
]:
    ax.bar(left, d, width, bottom, align="edge", color=colour, alpha=0.4, ec="k")
    ax.text(left + width / 2, bottom + d / 2, name, ha="center", va="center")
ax.set(xlabel="length of the long side", xticks=range(0, V + 1, f), yticks=[])
ax.spines["left"].set_visible(False)
ax.grid(False)
plt.show()

# %% drills
wider = count(feed_forward(2 * d, 2 * f, bias=False)) / count(plain)
attention = count(nn.MultiheadAttention(d, num_heads=8, bias=False))
