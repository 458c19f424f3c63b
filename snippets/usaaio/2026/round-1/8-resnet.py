# %% setup
import matplotlib.pyplot as plt
import numpy as np
import torch
from torch import nn
from transformers import ResNetConfig, ResNetForImageClassification

SEED = 0
torch.manual_seed(SEED)


# %% model
class ResNet50(nn.Module):
    """The ResNet-50 of transformers, with random weights and torchvision's names."""

    def __init__(self) -> None:
        super().__init__()
        with torch.device("meta"):  # shapes only; the numbers are filled in below
            net = ResNetForImageClassification(ResNetConfig(num_labels=1000))
        stem = net.resnet.embedder
        self.conv1, self.bn1, self.relu = stem.embedder.children()
        self.maxpool = stem.pooler
        stages = [stage.layers for stage in net.resnet.encoder.stages]
        self.layer1, self.layer2, self.layer3, self.layer4 = stages
        self.avgpool, self.fc = net.resnet.pooler, net.classifier[1]
        for module in self.to_empty(device="cpu").modules():
            if isinstance(module, nn.Conv2d | nn.BatchNorm2d | nn.Linear):
                module.reset_parameters()

    def forward(self, x: torch.Tensor) -> torch.Tensor:
        x = self.maxpool(self.relu(self.bn1(self.conv1(x))))
        x = self.layer4(self.layer3(self.layer2(self.layer1(x))))
        return self.fc(torch.flatten(self.avgpool(x), 1))


model = ResNet50()


# %% count
def count(module: nn.Module) -> int:
    return sum(p.numel() for p in module.parameters() if p.requires_grad)


total = count(model)
print(f"{total:,}")

# %% by_hand
STAGES = [(64, 3), (128, 4), (256, 6), (512, 3)]  # (inner channels, blocks)


def unit(c_in: int, c_out: int, k: int) -> int:
    """A convolution without a bias, and its batch normalisation."""
    return c_out * c_in * k * k + 2 * c_out


by_hand, channels = unit(3, 64, 7), 64
for inner, blocks in STAGES:
    by_hand += unit(channels, 4 * inner, 1)  # the first block's shortcut
    for _ in range(blocks):
        by_hand += unit(channels, inner, 1) + unit(inner, inner, 3)
        channels = 4 * inner
        by_hand += unit(inner, channels, 1)
by_hand += channels * 1000 + 1000
stored = sum(tensor.numel() for tensor in model.state_dict().values())

# %% count_plot
counts = {name: count(child) for name, child in model.named_children() if count(child)}
fig, ax = plt.subplots(figsize=(6.2, 3.4))
bars = ax.barh(list(counts), np.array(list(counts.values())) / 1e6)
ax.bar_label(bars, [f"{n:,}" for n in counts.values()], padding=4)
ax.set(xlabel="parameters, in millions", xlim=(0, 19.5), xticks=[0, 5, 10, 15])
ax.invert_yaxis()
plt.show()

# %% shapes
model.eval()
x, shapes = torch.zeros(2, 3, 224, 224), {}
with torch.no_grad():
    for name, child in model.named_children():
        x = child(x)
        shapes[name] = tuple(x.shape)
        print(f"{name:8}{shapes[name]}")
        if name == "layer2":
            break

# %% hook
seen = []
hook = model.layer2.register_forward_hook(lambda module, x, out: seen.append(out.shape))
with torch.no_grad():
    model(torch.zeros(1, 3, 224, 224))
hook.remove()

# %% convolutions
convolutions = [m for m in model.layer3[2].modules() if isinstance(m, nn.Conv2d)]
for conv in convolutions:
    print(conv.in_channels, conv.out_channels, conv.kernel_size, conv.bias)

# %% block_count
weights = [c.out_channels * c.in_channels * c.kernel_size[0] ** 2 for c in convolutions]

# %% block_plot
fig, ax = plt.subplots(figsize=(6, 4.2))
arrow = {"arrowstyle": "-|>", "color": "k", "lw": 1.3, "shrinkA": 0, "shrinkB": 0}
levels = [convolutions[0].in_channels] + [c.out_channels for c in convolutions]
for row, width in enumerate(levels):
    ax.barh(row, width, left=-width / 2, height=0.34, color="C0", alpha=0.35)
    ax.text(0, row, width, ha="center", va="center")
for row, (conv, n) in enumerate(zip(convolutions, weights, strict=True)):
    k = conv.kernel_size[0]
    ax.annotate("", (0, row + 0.8), (0, row + 0.2), arrowprops=arrow)
    ax.text(-40, row + 0.5, f"{k} × {k} kernel", ha="right", va="center")
    ax.text(40, row + 0.5, f"{n:,} weights", va="center", color="C1")
ax.plot([520, 720, 720], [0, 0, 3], color="k", lw=1.3)
ax.annotate("", (520, 3), (720, 3), arrowprops=arrow)
ax.text(745, 1.5, "shortcut: add the input", rotation=270, va="center")
ax.set(xlim=(-560, 830), ylim=(3.3, -0.3), title="Channels inside layer3[2]")
ax.axis("off")
plt.show()

# %% block_test
by_library = sum(count(conv) for conv in convolutions)
whole_block, first_block = count(model.layer3[2]), model.layer3[0]
in_first = sum(count(m) for m in first_block.modules() if isinstance(m, nn.Conv2d))

# %% cut_plot
fig, ax = plt.subplots(figsize=(6, 3.3))
rows = {"stem": 1} | {
    f"layer{n}": len(getattr(model, f"layer{n}")) for n in range(1, 5)
}
for row, (name, blocks) in enumerate(rows.items()):
    for index in range(blocks):
        kept = (row, index) <= (3, 4)
        style = {"color": "C0", "alpha": 0.35} if kept else {"fill": False, "ls": ":"}
        ax.add_patch(plt.Rectangle((index - 0.42, row - 0.38), 0.84, 0.76, **style))
        ax.text(index, row, f"[{index}]" if row else "", ha="center", va="center")
    ax.text(-0.7, row, name, ha="right", va="center")
ax.plot([4.5, 4.5], [2.45, 3.55], color="C1", lw=3)
ax.text(4.5, 2.3, "cut here", color="C1", ha="center")
ax.set(xlim=(-1.7, 5.6), ylim=(4.5, -0.5))
ax.axis("off")
plt.show()

# %% classifier
stem = nn.Sequential(model.conv1, model.bn1, model.relu, model.maxpool)
backbone = nn.Sequential(stem, model.layer1, model.layer2, model.layer3[:5])
backbone.requires_grad_(False)

head = nn.Sequential(
    nn.AdaptiveAvgPool2d(1),  # (B, 1024, 14, 14) to (B, 1024, 1, 1)
    nn.Flatten(),  # (B, 1024)
    nn.Linear(1024, 5),
)
classifier = nn.Sequential(backbone, head)

# %% check_classifier
import torch
from torch import nn


def check_classifier(classifier: nn.Module, model: nn.Module) -> None:
    assert isinstance(classifier, nn.Module), "classifier must be an nn.Module"
    x = torch.randn(1, 3, 224, 224, generator=torch.Generator().manual_seed(0))
    stem = [model.conv1, model.bn1, model.relu, model.maxpool]
    reference = nn.Sequential(*stem, model.layer1, model.layer2, *model.layer3[:5])
    assert len(model.layer3) >= 5, "model has lost a block; build it again"
    with torch.no_grad():
        wanted = reference.eval()(x)

    # Sort the parameters by whether they are used before or after that tensor appears.
    before, after, found = [], [], []

    def watch(module: nn.Module, inputs: tuple, out: object) -> None:
        (after if found else before).extend(module.parameters(recurse=False))
        if isinstance(out, torch.Tensor) and out.shape == wanted.shape:
            found.extend([module] * torch.allclose(out, wanted, rtol=1e-4, atol=1e-5))

    hooks = [module.register_forward_hook(watch) for module in classifier.modules()]
    try:
        with torch.no_grad():
            scores = classifier.eval()(x)
    finally:
        for hook in hooks:
            hook.remove()
    assert found, "the output of model.layer3[4] never appears in your model"
    assert scores.shape == (1, 5), f"expected shape (1, 5), got {tuple(scores.shape)}"
    assert not any(p.requires_grad for p in before), "the backbone is not all frozen"
    assert after, "the head has no parameters to learn"
    assert all(p.requires_grad for p in after), "a part after layer3[4] is frozen"


# %% one_step
def changed_by_one_step() -> list[str]:
    """Train on one small batch. Return the names of the stored tensors that change."""
    old = {name: tensor.clone() for name, tensor in classifier.state_dict().items()}
    optimiser = torch.optim.SGD(head.parameters(), lr=0.1)
    optimiser.zero_grad()
    scores = classifier(torch.randn(2, 3, 64, 64))
    nn.functional.cross_entropy(scores, torch.tensor([0, 3])).backward()
    optimiser.step()
    new = classifier.state_dict()
    return [name for name in old if not torch.equal(old[name], new[name])]


classifier.train()
in_train_mode = changed_by_one_step()

classifier.train()
backbone.eval()  # after every call of train()
in_eval_mode = changed_by_one_step()

# %% width_drill
SHAPE = (1, 3, 100, 160)
with torch.no_grad():
    print(tuple(backbone(torch.zeros(SHAPE)).shape))

# %% plain_drill
CHANNELS = 1024
with torch.device("meta"):
    plain = [nn.Conv2d(CHANNELS, CHANNELS, 3, bias=False) for _ in range(2)]
plain_count = sum(count(conv) for conv in plain)
