# %% setup
import matplotlib.pyplot as plt
import numpy as np
from sklearn.metrics import accuracy_score, f1_score

ILL_SHARE = 0.05

# %% patients
PATIENTS = 1000
ill = np.arange(PATIENTS) < ILL_SHARE * PATIENTS
always_healthy = np.zeros(PATIENTS, dtype=bool)
lazy_accuracy = accuracy_score(ill, always_healthy)

FOUND_SHARE = 0.9  # this model is right on 9 in 10 people of each class
useful_accuracy = ILL_SHARE * FOUND_SHARE + (1 - ILL_SHARE) * FOUND_SHARE

# %% metrics
MAILS, SPAM = 1000, 10


def metrics(caught: int, false_alarms: int) -> dict[str, float]:
    flagged, missed = caught + false_alarms, SPAM - caught
    return {
        "precision": caught / flagged,
        "recall": caught / SPAM,
        "F1": 2 * caught / (2 * caught + false_alarms + missed),
    }


timid, eager, good = metrics(1, 0), metrics(SPAM, MAILS - SPAM), metrics(9, 1)

# %% every_filter
HIGH = 0.9
filters = [(c, f) for c in range(1, SPAM + 1) for f in range(MAILS - SPAM + 1)]
most_errors = {
    name: max(SPAM - c + f for c, f in filters if metrics(c, f)[name] >= HIGH)
    for name in good
}
safe = {
    letter: most_errors[name] < SPAM / 2 for letter, name in zip("ABC", most_errors)
}

# %% mean_plot
recall = np.linspace(0.001, 1, 200)
fig, ax = plt.subplots(figsize=(5.6, 3.4))
ax.plot(recall, (1 + recall) / 2, "--", color="gray", label="ordinary mean")
ax.plot(recall, 2 * recall / (1 + recall), label="F1")
ax.set(xlabel="recall", ylabel="score when the precision is 1", ylim=(0, 1.02))
ax.legend(loc="lower right")
plt.show()

# %% library_test
is_spam = np.arange(MAILS) < SPAM
by_library = f1_score(is_spam, np.arange(MAILS) < 1)

# %% drills
coin = metrics(SPAM // 2, (MAILS - SPAM) // 2)
found, alarms = FOUND_SHARE * ill.sum(), (1 - FOUND_SHARE) * (~ill).sum()
