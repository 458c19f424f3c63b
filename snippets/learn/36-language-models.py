# %% setup
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pooch
import torch
from torch import nn
from torch.nn import functional as F
from transformers import AutoModelForCausalLM, AutoTokenizer

SEED = 0
rng = np.random.default_rng(SEED)
torch.manual_seed(SEED)
device = "cuda" if torch.cuda.is_available() else "cpu"

# %% score
NAME = "distilbert/distilgpt2"
tokeniser = AutoTokenizer.from_pretrained(NAME)
model = AutoModelForCausalLM.from_pretrained(NAME).to(device).requires_grad_(False)


def log_probs(text: str) -> torch.Tensor:
    """ln p for each token of the text, given the tokens before it."""
    ids = tokeniser(tokeniser.bos_token + text, return_tensors="pt")["input_ids"][0]
    logits = model(ids[None, :-1].to(device)).logits[0]
    return -F.cross_entropy(logits, ids[1:].to(device), reduction="none")


for text in ["The dogs are barking.", "The dogs is barking.", "Barking the are dogs."]:
    print(f"{log_probs(text).sum():.0f}", text)

# %% draw_score
halvings = tuple(int(n) for n in rng.integers(1, 6, 3))

# %% temperature
z = np.log([4, 2, 1, 1])
for tau in [0.5, 1, 100]:
    powers = np.exp(z / tau)
    print(tau, (powers / powers.sum()).round(2))

# %% draw_temperature
a, b = (int(n) for n in rng.choice(np.arange(1, 8), 2, replace=False))

# %% draw_top_p
top = int(rng.integers(40, 56))
percent = np.array([top, 80 - top, 12, 8])
threshold = int(rng.choice([60, 70, 85, 90]))
kept = 2 if threshold < 80 else 3

# %% next_plot
start = tokeniser("I would like a cup of", return_tensors="pt").to(device)
logits = model(**start).logits[0, -1].cpu()
best = logits.topk(5).indices
fig, ax = plt.subplots(figsize=(6, 3))
for shift, tau in zip([-0.27, 0, 0.27], [0.5, 1, 2]):
    heights = (logits / tau).softmax(dim=0)[best]
    ax.bar(np.arange(5) + shift, heights, 0.27, label=rf"$\tau = {tau}$")
ax.set_xticks(range(5), [tokeniser.decode(i) for i in best])
ax.set(xlabel="next token", ylabel="probability")
ax.legend()
plt.show()

# %% chat
CHAT = "HuggingFaceTB/SmolLM2-135M-Instruct"
chat_tokeniser = AutoTokenizer.from_pretrained(CHAT)
chat_model = AutoModelForCausalLM.from_pretrained(CHAT, dtype=torch.float32).to(device)


def reply(messages: list[dict[str, str]], length: int) -> str:
    prompt = chat_tokeniser.apply_chat_template(
        messages, add_generation_prompt=True, return_tensors="pt"
    ).to(device)
    ids = chat_model.generate(**prompt, do_sample=False, max_new_tokens=length)[0]
    new_ids = ids[prompt["input_ids"].shape[1] :]
    return chat_tokeniser.decode(new_ids, skip_special_tokens=True)


question = [{"role": "user", "content": "What is the capital of France?"}]
print(reply(question, 7))

# %% few_shot
shots = [
    {"role": "user", "content": "What is the capital of Italy?"},
    {"role": "assistant", "content": "Rome"},
    {"role": "user", "content": "What is the capital of Japan?"},
    {"role": "assistant", "content": "Tokyo"},
]
print(reply(shots + question, 7))

# %% low_rank
B, A = np.array([[1], [0], [2]]), np.array([[1, -1, 3]])
print(B @ A)


# %% lora
class LoRA(nn.Module):
    def __init__(self, frozen: nn.Module, d_in: int, d_out: int, r: int) -> None:
        super().__init__()
        self.frozen = frozen
        self.A = nn.Parameter(torch.randn(r, d_in) / d_in**0.5)
        self.B = nn.Parameter(torch.zeros(d_out, r))

    def forward(self, x: torch.Tensor) -> torch.Tensor:
        return self.frozen(x) + x @ self.A.T @ self.B.T


# %% draw_lora
d_in, d_out = (int(n) * 100 for n in rng.choice(np.arange(2, 10), 2, replace=False))
r = int(rng.choice([2, 4, 8]))

# %% zero_start
both_zero = LoRA(nn.Linear(3, 3), 3, 3, 1)
nn.init.zeros_(both_zero.A)
both_zero(torch.randn(5, 3)).square().sum().backward()
moves = (bool(both_zero.A.grad.any()), bool(both_zero.B.grad.any()))

# %% data
URL = (
    "https://raw.githubusercontent.com/PolyAI-LDN/task-specific-datasets/"
    "57ec275d8078af65b7731c2a98be812d844a6d6b/banking_data/"
)
TRAIN = "sha256:b06e26ac675513959a63135f11b94ea7786ed02da65db93a5650d8838cbc664b"
TEST = "sha256:d12d6e3bc4c3103966ae786dc435913c0c563dfa328f5a3646d0e62cfeeb474d"
train = pd.read_csv(pooch.retrieve(URL + "train.csv", known_hash=TRAIN))["text"]
test = pd.read_csv(pooch.retrieve(URL + "test.csv", known_hash=TEST))["text"]
train = train.sample(60, random_state=SEED).tolist()
test = test.iloc[::100].tolist()  # every hundredth question


# %% adapt
@torch.no_grad()
def perplexity() -> float:
    return (-torch.cat([log_probs(text) for text in test]).mean()).exp().item()


before = perplexity()
for block in model.transformer.h:  # c_attn makes the queries, keys and values
    block.attn.c_attn = LoRA(block.attn.c_attn, 768, 3 * 768, r=4).to(device)
learned = [p for p in model.parameters() if p.requires_grad]
optimiser = torch.optim.AdamW(learned, lr=0.002)
for i in range(0, len(train), 3):
    loss = -torch.cat([log_probs(text) for text in train[i : i + 3]]).mean()
    optimiser.zero_grad()
    loss.backward()
    optimiser.step()
after = perplexity()


# %% next_probs
def next_probs(
    x: np.ndarray, W: np.ndarray, A: np.ndarray, B: np.ndarray, tau: float, p: float
) -> np.ndarray:
    """The probabilities from which the next token is drawn, in the order of the ids."""
    z = (W @ x + B @ (A @ x)) / tau
    probs = np.exp(z - z.max())
    probs /= probs.sum()
    order = np.argsort(-probs)
    total_before = np.cumsum(probs[order]) - probs[order]
    probs[order[total_before >= p]] = 0
    return probs / probs.sum()


# %% check_next_probs
from collections.abc import Callable

import numpy as np


def check_next_probs(next_probs: Callable[..., np.ndarray]) -> None:
    rng = np.random.default_rng(0)
    for V, tau, p in [(3, 1, 0.7), (5, 2, 0.9), (8, 3, 0.6), (6, 0.001, 0.5)] * 3:
        x, W, A, B = (rng.normal(size=s) for s in [4, (V, 4), (2, 4), (V, 2)])
        z = (W + B @ A) @ x / tau
        probs, expected = np.exp(z - np.logaddexp.reduce(z)), np.zeros(V)
        while expected.sum() < p:
            best = np.argmax(probs - expected)
            expected[best] = probs[best]
        found = next_probs(x, W, A, B, tau, p)
        np.testing.assert_allclose(found, expected / expected.sum(), atol=1e-9)
    # Of two equal tokens, one already reaches p = 0.5.
    found = next_probs(x, np.zeros((2, 4)), A, np.zeros((2, 2)), 1, 0.5)
    np.testing.assert_allclose(np.sort(found), [0, 1])
