# %% setup
import hashlib
import re
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
import pooch
import torch
from scipy.io import wavfile
from scipy.signal import resample_poly
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import KFold, LeaveOneGroupOut, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from transformers import WhisperForConditionalGeneration, WhisperProcessor

SEED = 0
rng = np.random.default_rng(SEED)
device = "cuda" if torch.cuda.is_available() else "cpu"

# %% download
COMMIT = "26eb9aaf76e81b692f806f9140c2d2777410d7a1"
URL = f"https://github.com/Jakobovski/free-spoken-digit-dataset/archive/{COMMIT}.zip"
unzip = pooch.Unzip(members=[f"free-spoken-digit-dataset-{COMMIT}/recordings"])
files = sorted(pooch.retrieve(URL, None, processor=unzip))
content = b"".join(Path(file).read_bytes() for file in files)
SHA256 = "ddb17656a0bca4c5ddace082be188ca630516dc2ef1110afe3c4e9cc71173de4"
assert hashlib.sha256(content).hexdigest() == SHA256

# %% clips
RATE = 8000
clips = [wavfile.read(file)[1].astype(float) for file in files]
clips = [clip / np.abs(clip).max() for clip in clips]  # equally loud
names = [Path(file).stem.split("_") for file in files]  # such as 6_jackson_0
digits = np.array([int(name[0]) for name in names])
speakers = np.array([name[1] for name in names])

# %% wave_plot
six = clips[names.index(["6", "jackson", "0"])]
times = np.arange(len(six)) / RATE
loudest = np.abs(six).argmax()
near = slice(loudest - 40, loudest + 40)
fig, (whole, close) = plt.subplots(1, 2, figsize=(6.8, 2.6), sharey=True)
whole.plot(times, six, linewidth=0.5)
close.plot(1000 * times[near], six[near], ".-", linewidth=0.5)
whole.set(xlabel="time (seconds)", ylabel="air pressure")
close.set(xlabel="time (milliseconds)")
plt.show()

# %% draw_rate
seconds, kilohertz = rng.integers(2, 15), rng.choice([8, 16, 24])

# %% fourier
x = np.array([3, 1, -1, 1])
n = np.arange(4)
for k in range(3):
    angles = 2 * np.pi * k * n / 4
    print(k, round(np.hypot(x @ np.cos(angles), x @ np.sin(angles)), 1))
print(np.abs(np.fft.rfft(x)))

# %% draw_fourier
leg, other_leg, _ = rng.choice([(3, 4, 5), (5, 12, 13), (8, 15, 17), (7, 24, 25)])
scale, (third, fourth) = rng.integers(1, 4), rng.integers(-5, 0, 2)
wave = (third + scale * leg, fourth + scale * other_leg, third, fourth)
strength = round(scale * np.hypot(leg, other_leg))

# %% draw_bin
length, peak = rng.choice([200, 400, 800]), rng.integers(3, 40)


# %% spectrogram
def spectrogram(clip: np.ndarray) -> np.ndarray:
    starts = range(0, len(clip) - 256 + 1, 80)
    frames = np.array([clip[start : start + 256] for start in starts])
    return np.abs(np.fft.rfft(frames * np.hanning(256))) ** 2  # (frames, 129)


# %% mel
hertz = np.arange(129) * RATE / 256
mels = np.linspace(0, 2595 * np.log10(1 + 4000 / 700), 22)
corners = 700 * (10 ** (mels / 2595) - 1)  # equal steps in mel, turned into Hz
bands = np.array([np.interp(hertz, corners[i : i + 3], [0, 1, 0]) for i in range(20)])


def log_mel(clip: np.ndarray) -> np.ndarray:
    return np.log(spectrogram(clip) @ bands.T + 0.01)  # (frames, 20)


# %% spectrogram_plot
fig, (left, right) = plt.subplots(1, 2, figsize=(6.8, 3), layout="constrained")
style = {"origin": "lower", "aspect": "auto", "cmap": "magma"}
end = len(six) / RATE
left.imshow(np.log(spectrogram(six) + 0.001).T, extent=(0, end, 0, 4000), **style)
right.imshow(log_mel(six).T, extent=(0, end, 0, 20), **style)
left.set(xlabel="time (seconds)", ylabel="frequency (Hz)")
right.set(xlabel="time (seconds)", ylabel="mel band", yticks=[0, 5, 10, 15, 20])
plt.show()

# %% draw_frames
hops, hop = rng.integers(10, 60), rng.choice([80, 160])
total = 400 + hops * hop


# %% classify
def six_means(rows: np.ndarray) -> np.ndarray:
    return np.concatenate([part.mean(axis=0) for part in np.array_split(rows, 6)])


features = np.array([six_means(log_mel(clip)) for clip in clips])
raw = np.array([clip[np.linspace(0, len(clip) - 1, 120).astype(int)] for clip in clips])

model = make_pipeline(StandardScaler(), LogisticRegression(max_iter=500))
by_speaker = {"cv": LeaveOneGroupOut(), "groups": speakers}
at_random = {"cv": KFold(6, shuffle=True, random_state=SEED)}
from_raw = cross_val_predict(model, raw, digits, **by_speaker)
from_mel = cross_val_predict(model, features, digits, **by_speaker)
from_known_voices = cross_val_predict(model, features, digits, **at_random)
each = [np.mean((from_mel == digits)[speakers == name]) for name in np.unique(speakers)]

# %% whisper
processor = WhisperProcessor.from_pretrained("openai/whisper-tiny")
whisper = WhisperForConditionalGeneration.from_pretrained("openai/whisper-tiny")
whisper.to(device)


def transcribe(sound: np.ndarray) -> str:
    doubled = resample_poly(sound, up=2, down=1)
    inputs = processor(doubled, sampling_rate=16_000, return_tensors="pt").to(device)
    tokens = whisper.generate(inputs.input_features, language="en", max_new_tokens=20)
    return processor.batch_decode(tokens, skip_special_tokens=True)[0]


# Each speaker's first recording of four different digits.
chosen = [
    [names.index([str((4 * i + j) * 3 % 10), speaker, "0"]) for j in range(4)]
    for i, speaker in enumerate(np.unique(speakers))
]
texts = [
    transcribe(np.concatenate([np.pad(clips[i], (0, 2000)) for i in row]))
    for row in chosen
]
for row, text in zip(chosen, texts):
    print(digits[row], text.strip())


# %% wer
def word_error_rate(reference: list[str], heard: list[str]) -> float:
    """The fewest edits that turn reference into heard, per reference word."""
    E = np.zeros((len(reference) + 1, len(heard) + 1))
    E[:, 0], E[0, :] = range(len(reference) + 1), range(len(heard) + 1)
    for i, word in enumerate(reference, start=1):
        for j, guess in enumerate(heard, start=1):
            pair = E[i - 1, j - 1] if word == guess else E[i - 1, j - 1] + 1
            E[i, j] = min(pair, E[i - 1, j] + 1, E[i, j - 1] + 1)
    return E[-1, -1] / len(reference)


# %% score
WORDS = "zero one two three four five six seven eight nine"
NUMERALS = {word: str(digit) for digit, word in enumerate(WORDS.split())}


def tidy(text: str) -> list[str]:
    pieces = re.findall(r"[a-z]+|\d", text.lower())  # words, and single digits
    return [NUMERALS.get(piece, piece) for piece in pieces]


references = [[str(digit) for digit in digits[row]] for row in chosen]
outputs = {
    "untidied": [text.split() for text in texts],
    "tidied": [tidy(text) for text in texts],
    "classifier": [[str(digit) for digit in from_mel[row]] for row in chosen],
}
wer = {
    name: np.mean([word_error_rate(*pair) for pair in zip(references, output)])
    for name, output in outputs.items()
}

# %% draw_errors
said, dropped, changed = (
    rng.choice([10, 20, 25]),
    rng.integers(1, 4),
    rng.integers(1, 6),
)
truth = [f"word{i}" for i in range(said)]
heard = ["other"] * changed + truth[changed:-dropped]


# %% melody
def melody(clip: np.ndarray, rate: int, size: int, hop: int) -> np.ndarray:
    """The strongest frequency of each frame, in mels."""
    starts = range(0, len(clip) - size + 1, hop)
    frames = np.array([clip[start : start + size] for start in starts])
    k = np.abs(np.fft.rfft(frames * np.hanning(size))).argmax(axis=1)
    return 2595 * np.log10(1 + k * rate / size / 700)


# %% check_melody
from collections.abc import Callable

import numpy as np


def check_melody(melody: Callable[..., np.ndarray]) -> None:
    rng = np.random.default_rng(0)
    tone = np.sin(2 * np.pi * 1000 * np.arange(16) / 8000)
    cases = [(tone, 8000, 16, 4), (rng.normal(size=96), 8000, 32, 8)]
    cases.append((rng.normal(size=499), 16_000, 50, 30))
    for clip, rate, size, hop in cases:
        hertz = np.linspace(0, rate / 2, size // 2 + 1)
        angles = 2 * np.pi * np.outer(hertz, np.arange(size) / rate)
        expected, rest = [], clip
        while len(rest) >= size:
            frame, rest = rest[:size] * np.hanning(size), rest[hop:]
            strength = np.hypot(np.cos(angles) @ frame, np.sin(angles) @ frame)
            expected.append(2595 * np.log10(1 + hertz[strength.argmax()] / 700))
        found = melody(clip.copy(), rate, size, hop)
        case = f"For {len(clip)} samples at {rate} Hz, size {size} and hop {hop}"
        assert np.shape(found) == (len(expected),), (
            f"{case}, expected one number for each of {len(expected)} frames."
        )
        assert np.allclose(found, expected), (
            f"{case}, expected {np.round(expected)}, but got {np.round(found)}."
        )
