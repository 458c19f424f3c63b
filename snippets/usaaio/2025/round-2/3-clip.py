# %% imports
import matplotlib.pyplot as plt
import numpy as np
import torch
from PIL import Image
from torch import Tensor, nn, optim
from torch.utils.data import DataLoader, Dataset
from tqdm import tqdm
from transformers import BertModel, BertTokenizer, ViTModel

# %% setup
SEED = 0
torch.manual_seed(SEED)

# %% stand_in
from PIL import ImageDraw

COLOURS = ["red", "orange", "yellow", "green", "blue", "purple"]
SHAPES = ["circle", "triangle", "square", "cross"]
PLACES = {"white": "on snow", "gray": "on a grey wall", "black": "in the dark"}
KINDS = [(c, s, p) for c in COLOURS for s in SHAPES for p in PLACES]


class Drawings:
    """A stand-in for the contest's photographs. A row is drawn when it is read."""

    def __len__(self) -> int:
        return 29_000

    def __getitem__(self, row: int) -> dict:
        row = range(len(self))[row]  # an IndexError if there is no such row
        colour, shape, place = KINDS[row % len(KINDS)]
        rng = np.random.default_rng([SEED, row])
        width, height = rng.integers(80, 113, size=2).tolist()
        r = rng.uniform(24, 36)
        x, y = rng.uniform(r, width - r), rng.uniform(r, height - r)

        image = Image.new("RGB", (width, height), place)
        pen = ImageDraw.Draw(image)
        if shape == "circle":
            pen.ellipse((x - r, y - r, x + r, y + r), colour)
        elif shape == "cross":
            pen.line((x - r, y, x + r, y), colour, width=12)
            pen.line((x, y - r, x, y + r), colour, width=12)
        else:
            pen.regular_polygon((x, y, r), 3 if shape == "triangle" else 4, fill=colour)
        return {"image": image, "alt_text": [f"One {colour} {shape} {PLACES[place]}."]}


dataset_train = Drawings()

# %% gallery_plot
fig, axes = plt.subplots(2, 2, figsize=(6, 4))
for ax, row in zip(axes.flat, [2025, 52, 26, 43]):
    ax.imshow(dataset_train[row]["image"], interpolation="none")
    ax.set_title(dataset_train[row]["alt_text"][0], fontsize=10, loc="center")
    ax.set(xticks=[], yticks=[])
    ax.spines[:].set_visible(True)
plt.show()

# %% explore
print(len(dataset_train))
item = dataset_train[2025]
print(type(item), item.keys())

image_PIL = item["image"]
image_np = np.array(image_PIL)
print(image_PIL, image_np, image_np.shape)
plt.imshow(image_np)
plt.show()

print(item["alt_text"], type(item["alt_text"]))

# %% check_explore
from collections.abc import Sequence

import numpy as np
from PIL import Image


def check_explore(
    image_PIL: Image.Image, image_np: np.ndarray, dataset_train: Sequence
) -> None:
    image = dataset_train[2025]["image"]
    assert isinstance(image_PIL, Image.Image), f"expected an image, got {image_PIL}"
    assert np.array_equal(image_PIL, image), "expected the image of row 2025"
    assert isinstance(image_np, np.ndarray), f"expected an array, got {type(image_np)}"
    shape = (image.height, image.width, 3)
    assert image_np.shape == shape, f"expected shape {shape}, got {image_np.shape}"
    assert np.array_equal(image_np, image), "expected the pixel values unchanged"


# %% choose
def choose_indices(n: int) -> list[int]:
    """Return 1000 different row numbers below n."""
    np.random.seed(2025)
    chosen = np.random.choice(n, size=1000, replace=False)
    np.random.seed(None)
    return chosen.tolist()


# %% check_choose
from collections.abc import Callable
from unittest import mock

import numpy as np


def check_choose(choose_indices: Callable[[int], list]) -> None:
    for n in (1000, 29_000):
        with mock.patch("numpy.random.seed", wraps=np.random.seed) as spy:
            rows = choose_indices(n)
        seeds = [[*c.args, *c.kwargs.values(), None][0] for c in spy.call_args_list]
        assert seeds == [2025, None], f"expected the seeds 2025 and None, got {seeds}"
        assert type(rows) is list, f"expected a list, got {type(rows)}"
        kinds = {type(row) for row in rows}
        assert kinds == {int}, f"expected Python ints, got {kinds}"
        assert len(rows) == 1000, f"expected 1000 rows, got {len(rows)}"
        assert len(set(rows)) == 1000, f"only {len(set(rows))} rows are different"
        assert min(rows) >= 0 and max(rows) < n, f"expected rows from 0 to {n - 1}"
        low = sum(row < n / 2 for row in rows)
        assert 400 < low < 600, f"expected about 500 in the first half, got {low}"
        assert rows == choose_indices(n), "expected the same rows from the same seed"


# %% same_rows
chosen_rows = choose_indices(len(dataset_train))
official_rows = np.random.RandomState(2025).permutation(29_000)[:1000].tolist()
print(chosen_rows[:5], chosen_rows == official_rows)

# %% few_rows
N_PAIRS = 40  # in the contest: 1000
indices = choose_indices(len(dataset_train))[:N_PAIRS]

# %% lists
items = [dataset_train[row] for row in indices]
image_list = [item["image"] for item in items]
text_list = [item["alt_text"][0] for item in items]

# %% check_lists
from collections.abc import Sequence

import numpy as np
from PIL import Image


def check_lists(
    image_list: list, text_list: list, indices: list, dataset_train: Sequence
) -> None:
    for got in (image_list, text_list):
        assert type(got) is list, f"expected a list, got {type(got)}"
        assert len(got) == len(indices), f"expected {len(indices)}, got {len(got)}"
    for image, text, row in zip(image_list, text_list, indices):
        item = dataset_train[row]
        assert isinstance(image, Image.Image), f"expected an image, got {type(image)}"
        assert np.array_equal(image, item["image"]), f"expected the image of row {row}"
        caption = item["alt_text"][0]
        assert text == caption, f"row {row}: expected {caption!r}, got {text!r}"


# %% pixels
def prepare(image: Image.Image, size: int = 224) -> Tensor:
    resized = image.convert("RGB").resize((size, size))
    pixels = torch.tensor(np.array(resized), dtype=torch.float64)  # (size, size, 3)
    return pixels.permute(2, 0, 1) / 127.5 - 1  # (3, size, size)


images_pt = torch.stack([prepare(image) for image in image_list])
print(images_pt.shape, images_pt.dtype, images_pt[5])

# %% check_pixels
import numpy as np
import torch


def check_pixels(images_pt: torch.Tensor, image_list: list) -> None:
    shape, got = (len(image_list), 3, 224, 224), tuple(images_pt.shape)
    assert got == shape, f"expected shape {shape}, got {got}"
    assert images_pt.dtype == torch.float64, f"expected float64, got {images_pt.dtype}"
    for i, image in enumerate(image_list):
        got = images_pt[i].cpu().numpy()
        assert np.abs(got).max() <= 1 + 1e-6, f"image {i} leaves the range -1 to 1"
        expected = np.moveaxis(np.array(image.resize((224, 224))), 2, 0) / 255 * 2 - 1
        gap = np.abs(got - expected).mean()  # any resizing filter comes this close
        assert gap < 0.06, f"image {i}: expected a mean error near 0, got {gap:.2f}"


# %% wrong_inputs
from transformers import ImageProcessingMixin

vit = ViTModel.from_pretrained("google/vit-base-patch16-224")
recipe, _ = ImageProcessingMixin.get_image_processor_dict("google/vit-base-patch16-224")


@torch.no_grad()
def accepts(batch: Tensor) -> bool:
    try:
        vit(batch)
    except ValueError:
        return False
    return True


one = images_pt[:1]
accepted = {
    "channels last": accepts(one.permute(0, 2, 3, 1)),
    "half the size": accepts(one[:, :, ::2, ::2]),
    "from 0 to 255": accepts((one + 1) * 127.5),
}
print(accepted)
print(recipe["image_mean"], recipe["image_std"])

# %% patches_plot
PATCH = 16
fig, ax = plt.subplots(figsize=(3.8, 3.6))
picture = (prepare(dataset_train[2025]["image"]).permute(1, 2, 0) + 1) / 2
ax.imshow(picture, extent=(0, 224, 224, 0), interpolation="none")
cuts = np.arange(0, 225, PATCH)
ax.hlines(cuts, 0, 224, color="gray", linewidth=0.6)
ax.vlines(cuts, 0, 224, color="gray", linewidth=0.6)
ax.set(xlabel="pixel column", ylabel="pixel row", xticks=cuts[::7], yticks=cuts[::7])
ax.grid(False)
plt.show()

# %% tokens
tokenizer = BertTokenizer.from_pretrained("google-bert/bert-base-uncased")
token_id_list = tokenizer(text_list)["input_ids"]
print(token_id_list, type(token_id_list), len(token_id_list))
print(token_id_list[5], type(token_id_list[5]), type(token_id_list[5][0]))

token_id_list = [torch.tensor(ids) for ids in token_id_list]
print(token_id_list[5:7], token_id_list[5][0].dtype)

# %% check_tokens
from collections.abc import Callable

import torch


def check_tokens(token_id_list: list, tokenizer: Callable, text_list: list) -> None:
    assert tokenizer("A")["input_ids"] == [101, 1037, 102], "expected uncased BERT"
    assert type(token_id_list) is list, f"expected a list, got {type(token_id_list)}"
    assert len(token_id_list) == len(text_list), "expected one item for each text"
    for got, text in zip(token_id_list, text_list):
        assert torch.is_tensor(got), f"expected a tensor, got {type(got)}"
        assert got.dtype == torch.int64, f"expected int64, got {got.dtype}"
        expected = tokenizer(text)["input_ids"]
        assert got.tolist() == expected, f"{text!r}: expected {expected}, got {got}"


# %% one_caption
print(text_list[5])
print(token_id_list[5].tolist())

# %% special_tokens
pieces = tokenizer.convert_ids_to_tokens(token_id_list[5].tolist())
print(*pieces)
ends = {(ids[0].item(), ids[-1].item()) for ids in token_id_list}


# %% pairs
class MyDataset(Dataset):
    def __init__(self, images_pt: Tensor, token_id_list: list[Tensor]) -> None:
        self.images_pt = images_pt
        self.token_id_list = token_id_list

    def __len__(self) -> int:
        return len(self.token_id_list)

    def __getitem__(self, idx: int) -> tuple[Tensor, Tensor]:
        return self.images_pt[idx], self.token_id_list[idx]


CLIP_dataset = MyDataset(images_pt, token_id_list)

# %% check_pairs
import torch
from torch.utils.data import Dataset


def check_pairs(MyDataset: type, CLIP_dataset: Dataset, token_id_list: list) -> None:
    assert issubclass(MyDataset, Dataset), "expected a subclass of Dataset"
    for n in (1, 5):
        images = torch.randn(n, 3, 2, 2)
        texts = [torch.randint(999, (2 + i,)) for i in range(n)]
        data = MyDataset(images, texts)
        for name in ("images_pt", "token_id_list"):
            assert hasattr(data, name), f"expected the attribute {name}"
        assert len(data) == n, f"expected the length {n}, got {len(data)}"
        for i in range(n):
            image, text = data[i]
            assert torch.equal(image, images[i]), f"expected image {i}, got {image}"
            assert torch.equal(text, texts[i]), f"expected {texts[i]}, got {text}"
    assert isinstance(CLIP_dataset, MyDataset), "expected a MyDataset"
    assert len(CLIP_dataset) == len(token_id_list), "expected all the pairs"


# %% collate
def my_collate_fn(batch: list[tuple[Tensor, Tensor]]) -> tuple[Tensor, Tensor, Tensor]:
    """Return the images, the padded token IDs and the attention mask."""
    images, texts = zip(*batch)
    K = max(len(ids) for ids in texts)
    token_id_batch = torch.zeros(len(batch), K, dtype=torch.int64)
    attention_mask_batch = torch.zeros_like(token_id_batch)
    for i, ids in enumerate(texts):
        token_id_batch[i, : len(ids)] = ids
        attention_mask_batch[i, : len(ids)] = 1
    return torch.stack(images), token_id_batch, attention_mask_batch


CLIP_dataloader = DataLoader(
    CLIP_dataset, batch_size=16, shuffle=True, collate_fn=my_collate_fn
)

# %% check_collate
import inspect
from collections.abc import Callable

import torch
from torch.utils.data import DataLoader, Dataset, RandomSampler


def check_collate(
    my_collate_fn: Callable, CLIP_dataloader: DataLoader, CLIP_dataset: Dataset
) -> None:
    for lengths in ([2], [2, 4], [3, 7, 5]):
        images = torch.randn(len(lengths), 3, 224, 224)
        texts = [torch.randint(1, 999, (n,)) for n in lengths]
        image_batch, ids, mask = my_collate_fn(list(zip(images, texts)))
        assert torch.equal(image_batch, images), "expected the stacked images first"
        padded = [t.tolist() + [0] * (max(lengths) - len(t)) for t in texts]
        ones = [[int(token != 0) for token in row] for row in padded]
        for got, expected in [(ids, padded), (mask, ones)]:
            assert got.dtype == torch.int64, f"expected int64, got {got.dtype}"
            assert got.tolist() == expected, f"expected {expected}, got {got.tolist()}"
    loader = CLIP_dataloader
    assert loader.dataset is CLIP_dataset, "expected a loader over CLIP_dataset"
    assert loader.batch_size == 16, f"expected batches of 16, got {loader.batch_size}"
    assert isinstance(loader.sampler, RandomSampler), "expected shuffled batches"
    same = inspect.unwrap(loader.collate_fn) is inspect.unwrap(my_collate_fn)
    assert same, "expected the loader to use my_collate_fn"


# %% two_captions
by_length = sorted(CLIP_dataset, key=lambda pair: len(pair[1]))
image_batch, token_id_batch, mask_batch = my_collate_fn([by_length[0], by_length[-1]])
print(token_id_batch.numpy(), mask_batch.numpy(), sep="\n")

# %% encoder_shapes
model_image, report = ViTModel.from_pretrained(
    "google/vit-base-patch16-224", output_loading_info=True
)
model_text = BertModel.from_pretrained("google-bert/bert-base-uncased")
with torch.no_grad():
    image_states = model_image(image_batch).last_hidden_state
    text_states = model_text(token_id_batch, mask_batch).last_hidden_state
print(image_batch.shape, "->", image_states.shape)
print(token_id_batch.shape, "->", text_states.shape)
untrained = sorted(report["missing_keys"])


# %% clip_model
class MyCLIP(nn.Module):
    def __init__(self, embedding_size: int = 512) -> None:
        super().__init__()
        self.model_image = ViTModel.from_pretrained("google/vit-base-patch16-224")
        self.model_text = BertModel.from_pretrained("google-bert/bert-base-uncased")
        self.project_image = nn.Linear(768, embedding_size)
        self.project_text = nn.Linear(768, embedding_size)
        self.log_tau = nn.Parameter(torch.randn(1))

    def forward(
        self, images: Tensor, token_ids: Tensor, mask: Tensor
    ) -> tuple[Tensor, Tensor]:
        """Return the image and text embeddings, each (B, embedding_size)."""
        seen = self.model_image(images).last_hidden_state  # (B, 197, 768)
        read = self.model_text(token_ids, attention_mask=mask).last_hidden_state
        return self.project_image(seen[:, 0]), self.project_text(read[:, 0])


# %% check_clip_model
from unittest import mock

import torch
from torch import nn
from transformers import BertConfig, BertModel, ViTConfig, ViTModel


def check_clip_model(MyCLIP: type) -> None:
    # Encoders of one layer take the place of the pretrained ones.
    small = {"num_hidden_layers": 1, "intermediate_size": 8}
    vit = ViTModel(ViTConfig(**small))
    bert = BertModel(BertConfig(vocab_size=99, **small))
    with (
        mock.patch.object(ViTModel, "from_pretrained", return_value=vit),
        mock.patch.object(BertModel, "from_pretrained", return_value=bert),
    ):
        models = {3: MyCLIP(3).eval(), 512: MyCLIP().eval()}
    images, ids = torch.rand(2, 3, 224, 224), torch.randint(1, 99, (2, 4))
    mask = torch.tensor([[1, 1, 1, 1], [1, 1, 0, 0]])
    for size, model in models.items():
        assert isinstance(model.log_tau, nn.Parameter), "expected a learnable log_tau"
        assert model.log_tau.numel() == 1, "expected one number in log_tau"
        encoders = [
            next((m for m in model.modules() if isinstance(m, kind)), None)
            for kind in (ViTModel, BertModel)
        ]
        assert None not in encoders, "expected both encoders as attributes"
        inside = {m for encoder in encoders for m in encoder.modules()}
        heads = [m for m in set(model.modules()) - inside if isinstance(m, nn.Linear)]
        assert len(heads) == 2, f"expected two projections, got {len(heads)}"
        with torch.no_grad():
            image, text = model(images, ids * mask, mask)
            states = [encoders[0](images), encoders[1](ids * mask, mask)]
        used = []
        for name, got, state in zip(["image", "text"], [image, text], states):
            assert got.shape == (2, size), f"expected {(2, size)}, got {got.shape}"
            first = state.last_hidden_state[:, 0]
            fits = [h for h in heads if torch.allclose(h(first), got, atol=1e-4)]
            assert fits, f"{name}: expected a projection of position 0, with no padding"
            used += fits
        assert len(set(used)) == 2, "expected a separate projection for each encoder"
    assert models[3].log_tau != models[512].log_tau, "expected a random log_tau"


# %% negative_tau
TAU, STEP = 0.05, 0.1
cosines = torch.tensor([0.9, 0.1])  # the right caption, then a wrong one
plain = torch.softmax(cosines / (TAU - STEP), dim=0)[0].item()
by_log = torch.softmax(cosines / np.exp(np.log(TAU) - STEP), dim=0)[0].item()

# %% freeze
model_CLIP = MyCLIP()
model_CLIP.model_image.requires_grad_(False)
model_CLIP.model_text.requires_grad_(False)

# %% check_freeze
from torch import nn
from transformers import BertModel, ViTModel


def check_freeze(model_CLIP: nn.Module) -> None:
    encoders = [m for m in model_CLIP.modules() if isinstance(m, ViTModel | BertModel)]
    assert len(encoders) == 2, f"expected two encoders, got {len(encoders)}"
    frozen = {id(p) for encoder in encoders for p in encoder.parameters()}
    shapes = []
    for name, p in model_CLIP.named_parameters():
        expected = id(p) not in frozen
        assert p.requires_grad == expected, f"{name}: expected requires_grad={expected}"
        shapes += [tuple(p.shape)] * (expected and p.ndim == 2)
    assert shapes == [(512, 768)] * 2, f"expected two (512, 768) matrices, got {shapes}"


# %% count
trainable = sum(p.numel() for p in model_CLIP.parameters() if p.requires_grad)
everything = sum(p.numel() for p in model_CLIP.parameters())

# %% adam
optimizer = optim.Adam(model_CLIP.parameters(), lr=1e-3)

# %% check_adam
import torch


def check_adam(optimizer: torch.optim.Optimizer, model_CLIP: torch.nn.Module) -> None:
    kind = type(optimizer).__name__
    assert kind == "Adam", f"expected Adam, got {kind}"
    rates = {group["lr"] for group in optimizer.param_groups}
    assert rates == {1e-3}, f"expected the rate 0.001, got {rates}"
    held = {id(p) for group in optimizer.param_groups for p in group["params"]}
    for name, p in model_CLIP.named_parameters():
        assert id(p) in held or not p.requires_grad, f"the optimiser lacks {name}"


# %% clip_loss
def CLIP_loss_fn(I: Tensor, T: Tensor, log_tau: Tensor) -> Tensor:
    """Return the loss for image and text embeddings, each of shape (B, d)."""
    I = I / I.norm(dim=1, keepdim=True)
    T = T / T.norm(dim=1, keepdim=True)
    logits = I @ T.T / log_tau.exp()  # (B, B): entry (i, j) is s_ij / tau
    find_text = logits.log_softmax(dim=1).diagonal()  # along each row
    find_image = logits.log_softmax(dim=0).diagonal()  # down each column
    return -(find_text + find_image).mean() / 2


# %% check_clip_loss
from collections.abc import Callable

import torch


def check_clip_loss(CLIP_loss_fn: Callable[..., torch.Tensor]) -> None:
    for B, d in [(2, 2), (3, 5), (16, 8)]:
        I, T, log_tau = torch.randn(B, d), torch.randn(B, d), -0.5 - torch.rand(1)
        inputs = [tensor.requires_grad_() for tensor in (I, T, log_tau)]
        e = (torch.cosine_similarity(I[:, None], T, dim=2) / log_tau.exp()).exp()
        terms = [e[i, i] ** 2 / (e[i].sum() * e[:, i].sum()) for i in range(B)]
        expected = -sum(term.log() for term in terms) / (2 * B)

        got = CLIP_loss_fn(*inputs)
        assert torch.is_tensor(got) and got.numel() == 1, f"expected one number: {got}"
        assert abs(got - expected) < 1e-4, f"expected {expected.data}, got {got.data}"
        assert got.requires_grad, "expected a loss that tracks gradients"
        yours = torch.autograd.grad(got, inputs, materialize_grads=True)
        ours = torch.autograd.grad(expected, inputs)
        for name, a, b in zip(["I", "T", "log_tau"], yours, ours):
            assert torch.allclose(a, b, atol=1e-3, rtol=1e-3), (
                f"the gradient for {name}: expected {b}, got {a}"
            )


# %% small_loss
IMAGES, TEXTS, TAU_SHOWN = [[1.0, 0], [0, 2]], [[3.0, 0], [3, 4]], 0.5
I, T = torch.tensor(IMAGES), torch.tensor(TEXTS)
small_loss = CLIP_loss_fn(I, T, torch.tensor(TAU_SHOWN).log()).item()

s = torch.cosine_similarity(I[:, None], T, dim=2).numpy()
e = np.exp(s / TAU_SHOWN)
row_shares, column_shares = np.diag(e) / e.sum(axis=1), np.diag(e) / e.sum(axis=0)
by_hand = -np.log([row_shares, column_shares]).mean()

# %% device
device = torch.device("cuda" if torch.cuda.is_available() else "cpu")


# %% training
def train(
    model: nn.Module, optimizer: optim.Optimizer, loader: DataLoader, num_epochs: int
) -> list[float]:
    """Train the model in place. Return each epoch's average loss per sample."""
    model.to(device).train()
    history = []
    for epoch in range(num_epochs):
        total = 0.0
        for batch in loader:
            I, T = model(*(tensor.to(device) for tensor in batch))
            loss = CLIP_loss_fn(I, T, model.log_tau)
            optimizer.zero_grad()
            loss.backward()
            optimizer.step()
            total += loss.item() * len(I)
        history.append(total / len(loader.dataset))
        print(f"epoch {epoch}: loss {history[-1]:.3f}")
    return history


# %% check_training
import contextlib
import copy
import io
from collections.abc import Callable

import torch
from torch import nn
from torch.utils.data import DataLoader


class Toy(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.image, self.text = nn.Linear(4, 8), nn.Linear(4, 8)
        self.log_tau = nn.Parameter(torch.zeros(1))

    def forward(self, x: torch.Tensor, ids: torch.Tensor, mask: torch.Tensor) -> tuple:
        return self.image(x), self.text((ids * mask).float())


def check_training(train: Callable[..., list]) -> None:
    for n, epochs in [(3, 1), (8, 2)]:
        yours, ids = Toy(), torch.randint(1, 5, (n, 4))
        rows = list(zip(torch.randn(n, 4), ids, torch.ones_like(ids)))
        ours, loader = copy.deepcopy(yours), DataLoader(rows, batch_size=3)
        descent, expected = torch.optim.SGD(ours.parameters(), lr=0.1), [0.0] * epochs
        for epoch in range(epochs):
            for batch in loader:
                I, T = ours(*batch)
                z = torch.cosine_similarity(I[:, None], T, dim=2) / ours.log_tau.exp()
                each = (z.logsumexp(0) + z.logsumexp(1)) / 2 - z.diagonal()
                descent.zero_grad()
                each.mean().backward()
                descent.step()
                expected[epoch] += each.sum().item() / n

        quiet, descent = io.StringIO(), torch.optim.SGD(yours.parameters(), lr=0.1)
        with contextlib.redirect_stdout(quiet), contextlib.redirect_stderr(quiet):
            got = train(yours, descent, loader, epochs)
        for a, b in zip(yours.cpu().parameters(), ours.parameters()):
            assert torch.allclose(a, b, atol=1e-4), (
                f"expected the weights {b.data}, got {a.data}"
            )
        assert len(got) == epochs, f"expected {epochs} losses, got {len(got)}"
        close = all(abs(a - b) < 1e-4 for a, b in zip(got, expected))
        assert close, f"expected the losses {expected}, got {got}"


# %% features
N_TRAIN, SIZE, NUM_EPOCHS = 200, 48, 30
train_rows = chosen_rows[:N_TRAIN]
test_rows = [  # for each kind of drawing, one row that is not used in training
    next(row for row in range(kind, 29_000, len(KINDS)) if row not in train_rows)
    for kind in range(len(KINDS))
]


def image_features(rows: list[int]) -> Tensor:
    images = torch.stack([prepare(dataset_train[row]["image"], SIZE) for row in rows])
    states = model_CLIP.model_image(images, interpolate_pos_encoding=True)
    return states.last_hidden_state[:, 0]


captions = [dataset_train[row]["alt_text"][0] for row in test_rows]
encoded = tokenizer(captions, padding=True, return_tensors="pt")
with torch.no_grad():
    model_CLIP.eval()
    text_features = model_CLIP.model_text(**encoded).last_hidden_state[:, 0]
    train_features, test_features = map(image_features, (train_rows, test_rows))
train_texts = text_features[[row % len(KINDS) for row in train_rows]]
loader = DataLoader(list(zip(train_features, train_texts)), 16, shuffle=True)


# %% experiment
class Heads(nn.Module):
    """The trainable part of MyCLIP. Its inputs are the encoders' stored outputs."""

    def __init__(self, tau: float) -> None:
        super().__init__()
        self.project_image, self.project_text = nn.Linear(768, 512), nn.Linear(768, 512)
        self.log_tau = nn.Parameter(torch.tensor([tau]).log())

    def forward(self, images: Tensor, texts: Tensor) -> tuple[Tensor, Tensor]:
        return self.project_image(images), self.project_text(texts)


def train_piled(
    model: nn.Module, optimizer: optim.Optimizer, loader: DataLoader, num_epochs: int
) -> None:
    """The faulty loop: it clears the gradients only once in each epoch."""
    model.to(device)
    for _ in range(num_epochs):
        optimizer.zero_grad()
        for images, texts in loader:
            I, T = model(images.to(device), texts.to(device))
            CLIP_loss_fn(I, T, model.log_tau).backward()
            optimizer.step()


def run(tau: float, piled: bool = False) -> tuple[np.ndarray, list[Tensor]]:
    """The test accuracy and the test cosines, before and after each epoch."""
    torch.manual_seed(SEED)  # the same starting weights and batches in every run
    model, tables = Heads(tau), []
    adam = optim.Adam(model.parameters(), lr=1e-3)
    for epoch in tqdm(range(NUM_EPOCHS + 1)):
        if epoch:
            with contextlib.redirect_stdout(io.StringIO()):
                (train_piled if piled else train)(model, adam, loader, 1)
        with torch.no_grad():
            I, T = model.cpu()(test_features, text_features)
        tables.append(nn.functional.normalize(I) @ nn.functional.normalize(T).T)
    hits = torch.stack(tables).argmax(dim=2) == torch.arange(len(KINDS))
    return hits.double().mean(dim=1).numpy(), tables


COLD, HOT = 0.25, 4
accuracy, tables = run(tau=1)
piled_accuracy, _ = run(tau=1, piled=True)
cold, hot = (run(tau)[0][-5:].mean() for tau in (COLD, HOT))

# %% similarity_plot
fig, axes = plt.subplots(1, 2, figsize=(7.2, 3.3), sharey=True)
for ax, table, title in zip(axes, [tables[0], tables[-1]], ["Before", "After"]):
    cells = ax.imshow(table, cmap="coolwarm", vmin=-1, vmax=1, interpolation="none")
    ax.set(title=title, xlabel="caption", aspect="auto")
    ax.grid(False)
axes[0].set_ylabel("unseen drawing")
fig.colorbar(cells, ax=axes, label="cosine")
plt.show()

# %% accuracy_plot
fig, ax = plt.subplots(figsize=(6.4, 3.4))
ax.plot(accuracy, label="cleared for every batch")
ax.plot(piled_accuracy, "--", label="cleared once an epoch")
ax.set(xlabel="epochs of training", ylabel="right caption ranked first", ylim=(0, 1))
ax.legend(title="gradients", loc="lower center", bbox_to_anchor=(0.5, 1), ncols=2)
plt.show()

# %% projection
rng = np.random.default_rng(SEED)
DIRECTION = [0.6, 0.8]
shadows = rng.normal(size=(100_000, 2)) @ DIRECTION

# %% lemma_two
ratios = {}
for d in (2, 5, 50):
    squares = rng.normal(size=(100_000, d)) ** 2
    ratios[d] = np.mean(squares[:, 0] / squares.mean(axis=1))

# %% random_cosines
from scipy import stats

DIMENSION, OTHERS, EPSILON, WIDE = 512, 29_999, 0.1, 0.25


def random_cosines(d: int) -> np.ndarray:
    x, others = rng.normal(size=d), rng.normal(size=(OTHERS, d))
    return others @ x / np.linalg.norm(others, axis=1) / np.linalg.norm(x)


def tail(epsilon: float) -> float:
    """P(cosine > epsilon). The squared cosine has a beta distribution."""
    return stats.beta.sf(epsilon**2, 1 / 2, (DIMENSION - 1) / 2) / 2


samples = {d: random_cosines(d) for d in (4, 32, DIMENSION)}
bound = 1 / (EPSILON**2 * DIMENSION)
above = np.sum(samples[DIMENSION] > EPSILON)

# %% cosines_plot
fig, ax = plt.subplots(figsize=(6.4, 3.2))
for d, values in samples.items():
    density, edges = np.histogram(values, np.linspace(-1, 1, 102), density=True)
    ax.plot((edges[1:] + edges[:-1]) / 2, density, label=f"$d = {d}$")
ax.set(xlabel="cosine of two random vectors", ylabel="density")
ax.legend()
plt.show()

# %% limits
from scipy.special import softmax

SCORES = [0.9, 0.6, -0.2]
print(softmax(np.array(SCORES) / 1e-3).round(3))
print(softmax(np.array(SCORES) / 1e6).round(3))

# %% temperature_plot
taus = np.logspace(-2, 2, 100)
fig, ax = plt.subplots(figsize=(6.4, 3.2))
for i, curve in enumerate(softmax(np.outer(SCORES, 1 / taus), axis=0)):
    ax.semilogx(taus, curve, label=f"$z_{i} = {SCORES[i]}$")
ax.axhline(1 / 3, color="gray", linestyle=":")
ax.set(xlabel=r"temperature $\tau$", ylabel="share $f_i$")
ax.legend()
plt.show()

# %% perfect_drill
perfect = {
    tau: CLIP_loss_fn(torch.eye(16), torch.eye(16), torch.tensor(tau).log()).item()
    for tau in (1, 0.1)
}

# %% twins_drill
twins = torch.ones(2, 3)
twin_losses = [
    CLIP_loss_fn(torch.randn(2, 3), twins, torch.tensor(-1.0)).item()
    for _ in range(200)
]
lowest = CLIP_loss_fn(twins, twins, torch.tensor(-1.0)).item()
