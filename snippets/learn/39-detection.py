# %% setup
import hashlib
from pathlib import Path
from xml.etree import ElementTree

import matplotlib.pyplot as plt
import numpy as np
import pooch
import torch
from PIL import Image
from torch import nn
from torch.utils.data import DataLoader, TensorDataset

SEED = 0
rng = np.random.default_rng(SEED)
torch.manual_seed(SEED)
device = "cuda" if torch.cuda.is_available() else "cpu"

# %% download
COMMIT = "d272fb14cdff6e473fafeeeba32aba5f560e9e43"
SHA256 = "6000f35ac6a783cb96f782de06314ba1369039e5d57a13519fcd5f0062924e79"
URL = f"https://github.com/Shenggan/BCCD_Dataset/archive/{COMMIT}.zip"
unzip = pooch.Unzip(members=[f"BCCD_Dataset-{COMMIT}/BCCD"])
files = [Path(file) for file in sorted(pooch.retrieve(URL, None, processor=unzip))]
assert hashlib.sha256(b"".join(f.read_bytes() for f in files)).hexdigest() == SHA256
path_of = {file.name: file for file in files}


def read_boxes(name: str) -> np.ndarray:
    """The red cells of one picture, at a fifth of the size. Empty boxes are dropped."""
    cells = ElementTree.parse(path_of[f"{name}.xml"]).findall("object[name='RBC']")
    sides = ("xmin", "ymin", "xmax", "ymax")
    boxes = [[int(cell.findtext(f"bndbox/{side}")) for side in sides] for cell in cells]
    boxes = np.reshape(boxes, (-1, 4)) / 5
    return boxes[(boxes[:, 2:] > boxes[:, :2]).all(axis=1)]


def read(part: str) -> tuple[torch.Tensor, list[np.ndarray]]:
    names = path_of[f"{part}.txt"].read_text().split()
    pictures = [Image.open(path_of[f"{name}.jpg"]).resize((128, 96)) for name in names]
    X = torch.tensor(np.stack(pictures)).permute(0, 3, 1, 2) / 255
    return X, [read_boxes(name) for name in names]


X_train, train_boxes = read("train")
X_test, test_boxes = read("test")


# %% iou
def area(boxes: np.ndarray) -> np.ndarray:
    return (boxes[:, 2] - boxes[:, 0]) * (boxes[:, 3] - boxes[:, 1])


def iou(box: np.ndarray, others: np.ndarray) -> np.ndarray:
    """The IoU of one box, of shape (4,), with each row of others, of shape (n, 4)."""
    start = np.maximum(box[:2], others[:, :2])
    end = np.minimum(box[2:], others[:, 2:])
    shared = np.maximum(end - start, 0).prod(axis=1)  # width times height
    return shared / (area(box[None]) + area(others) - shared)


print(iou(np.array([0, 0, 4, 3]), np.array([[2, 1, 6, 4], [5, 5, 7, 7]])))

# %% iou_plot
fig, ax = plt.subplots(figsize=(3.8, 2.8))
ax.add_patch(plt.Rectangle((0, 0), 4, 3, fill=False, color="C0", lw=2))
ax.add_patch(plt.Rectangle((2, 1), 4, 3, fill=False, color="C1", lw=2, ls="--"))
ax.add_patch(plt.Rectangle((2, 1), 2, 2, color="C2", alpha=0.3, lw=0))
ax.set(xlim=(-0.5, 6.5), ylim=(4.5, -0.5), xlabel="$x$", ylabel="$y$", aspect="equal")
ax.set_xticks(range(7))
plt.show()

# %% draw_iou
side, dx, dy = int(rng.integers(4, 9)), int(rng.integers(1, 4)), int(rng.integers(1, 4))
shared = (side - dx) * (side - dy)


# %% nms
def nms(boxes: np.ndarray, scores: np.ndarray, limit: float) -> list[int]:
    """The indices of the boxes that are kept."""
    waiting = np.argsort(-scores, kind="stable")  # the most confident first
    kept = []
    while len(waiting) > 0:
        best, rest = waiting[0], waiting[1:]
        kept.append(int(best))
        waiting = rest[iou(boxes[best], boxes[rest]) <= limit]
    return kept


boxes = np.array([[0, 0, 4, 4], [1, 0, 5, 4], [6, 0, 9, 4]])
print(nms(boxes, np.array([0.8, 0.9, 0.6]), limit=0.5))

# %% by_hand
hits = np.array([True, False, True, True, False])
precision = np.cumsum(hits) / np.arange(1, 6)  # cumsum gives the running total
print(precision.round(2), round(precision[hits].sum() / 4, 2))

# %% draw_ap
second, objects = int(rng.integers(3, 7)), int(rng.integers(3, 8))
ranking = np.isin(np.arange(1, 7), [1, second])


# %% average_precision
def average_precision(found: list[tuple], truth: list[np.ndarray]) -> float:
    """found[i] is (boxes, scores) for picture i, and truth[i] holds its true boxes."""
    results = []
    for (boxes, scores), true_boxes in zip(found, truth):
        free = np.ones(len(true_boxes), dtype=bool)
        for i in np.argsort(-scores):
            overlaps = np.where(free, iou(boxes[i], true_boxes), 0)
            hit = np.any(overlaps >= 0.5)
            if hit:
                free[overlaps.argmax()] = False
            results.append((scores[i], hit))
    results.sort(key=lambda result: -result[0])
    hits = np.array([hit for _, hit in results], dtype=bool)
    precision = np.cumsum(hits) / np.arange(1, len(hits) + 1)
    return precision[hits].sum() / sum(len(boxes) for boxes in truth)


# %% targets
CENTRES = np.array([(8 * j + 4, 8 * i + 4) for i in range(12) for j in range(16)])


def targets(boxes: np.ndarray) -> torch.Tensor:
    """Five numbers for each of the 192 squares, listed row by row."""
    T = np.zeros((192, 5), dtype=np.float32)
    for box in boxes:
        centre, size = (box[:2] + box[2:]) / 2, box[2:] - box[:2]
        k = int(centre[1] // 8 * 16 + centre[0] // 8)  # the square that holds it
        T[k] = [1, *(centre - CENTRES[k]) / 8, *np.log(size / 20)]
    return torch.tensor(T)


# %% draw_square
left, top = int(rng.integers(1, 90)), int(rng.integers(1, 60))
width, height = 2 * int(rng.integers(9, 14)), 2 * int(rng.integers(9, 14))
x, y = left + width // 2, top + height // 2


# %% train
def stage(c_in: int, c_out: int, stride: int) -> nn.Module:
    conv = nn.Conv2d(c_in, c_out, 3, stride, padding=1)
    return nn.Sequential(conv, nn.BatchNorm2d(c_out), nn.ReLU())


model = nn.Sequential(
    stage(3, 8, stride=2),
    stage(8, 16, stride=2),
    stage(16, 32, stride=2),
    stage(32, 32, stride=1),
    stage(32, 32, stride=1),
    nn.Conv2d(32, 5, kernel_size=1),  # (B, 5, 12, 16)
    nn.Flatten(start_dim=2),  # (B, 5, 192)
).to(device)

T_train = torch.stack([targets(boxes) for boxes in train_boxes])
loader = DataLoader(TensorDataset(X_train, T_train), batch_size=8, shuffle=True)
optimiser = torch.optim.Adam(model.parameters(), lr=0.01)
schedule = torch.optim.lr_scheduler.CosineAnnealingLR(optimiser, 15 * len(loader))
for _ in range(15):
    for images, T in loader:
        out, T = model(images.to(device)).permute(0, 2, 1), T.to(device)
        present = T[:, :, 0]
        loss = nn.functional.binary_cross_entropy_with_logits(out[:, :, 0], present)
        errors = (out - T)[present == 1]  # only the squares that have an object
        optimiser.zero_grad()
        (loss + errors[:, 1:].abs().mean()).backward()
        optimiser.step()
        schedule.step()


# %% detect
def decode(out: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Turn one picture's (192, 5) output into boxes and confidence scores."""
    centres, sizes = CENTRES + 8 * out[:, 1:3], 20 * np.exp(out[:, 3:])
    boxes = np.hstack([centres - sizes / 2, centres + sizes / 2])  # side by side
    return boxes, 1 / (1 + np.exp(-out[:, 0]))


def suppress(boxes: np.ndarray, scores: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    kept = nms(boxes, scores, limit=0.3)
    return boxes[kept], scores[kept]


model.eval()
with torch.no_grad():
    outputs = model(X_test.to(device)).permute(0, 2, 1).cpu().numpy()
raw = [decode(out) for out in outputs]
found = [suppress(boxes, scores) for boxes, scores in raw]

# %% measure
redness = X_test[:, 0] - X_test[:, 2]  # red minus blue
redness = nn.functional.avg_pool2d(redness, 16, stride=8, padding=4).flatten(1).numpy()
fixed = np.hstack([CENTRES - 10, CENTRES + 10])
baseline = [suppress(fixed, scores) for scores in redness]
baseline_ap = average_precision(baseline, test_boxes)
raw_ap = average_precision(raw, test_boxes)
found_ap = average_precision(found, test_boxes)

# %% found_plot
fig, axes = plt.subplots(2, 2, figsize=(6.4, 5))
for i, (left_ax, right_ax) in enumerate(axes):
    boxes, scores = found[i]
    for ax, shown in [(left_ax, test_boxes[i]), (right_ax, boxes[scores > 0.25])]:
        ax.imshow(X_test[i].permute(1, 2, 0), extent=(0, 128, 96, 0))
        for x1, y1, x2, y2 in shown:
            ax.add_patch(
                plt.Rectangle((x1, y1), x2 - x1, y2 - y1, fill=False, ec="#003a8c")
            )
        ax.axis("off")
axes[0, 0].set_title("Labelled")
axes[0, 1].set_title("Detected")
plt.show()

# %% check_average_precision
from collections.abc import Callable

import numpy as np


def check_average_precision(average_precision: Callable[..., float]) -> None:
    def strips(*ends: tuple[float, float]) -> np.ndarray:
        return np.array([[a, 0.0, b, 1.0] for a, b in ends]).reshape(-1, 4)

    one, two, none = strips((0, 4)), strips((0, 4), (10, 14)), strips()
    cases = {
        "one exact box": ([(one, [0.9])], [one], 1),
        "an object that is missed": ([(one, [0.9])], [two], 1 / 2),
        "an IoU of exactly 0.5": ([(strips((0, 2)), [0.9])], [one], 1),
        "an IoU just below 0.5": ([(strips((0, 1.9)), [0.9])], [one], 0),
        "two boxes on one object": (
            [(strips((0, 4), (0, 3), (10, 14)), [0.6, 0.9, 0.3])],
            [two],
            (1 + 2 / 3) / 2,
        ),
        "a box that overlaps two objects": (
            [(strips((1, 5), (-1, 3)), [0.9, 0.8])],
            [strips((0, 4), (1, 5))],
            1,
        ),
        "a box whose best object is taken": (
            [(strips((0, 4), (0, 4)), [0.9, 0.8])],
            [strips((0, 4), (1, 5))],
            1,
        ),
        "three pictures, one with no objects and one with no detections": (
            [(two, [0.4, 0.9]), (one, [0.7]), (none, [])],
            [two, none, one],
            (1 + 2 / 3) / 3,
        ),
    }
    for name, (found, truth, expected) in cases.items():
        got = average_precision([(b, np.array(s)) for b, s in found], truth)
        assert abs(got - expected) < 1e-9, f"For {name}: got {got}, not {expected}."
