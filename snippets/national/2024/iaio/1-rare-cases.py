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

fooled = np.arange(PATIENTS) % 10 == 0  # a second model is wrong on every tenth patient
useful_accuracy = accuracy_score(ill, ill != fooled)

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
mail = np.arange(MAILS)  # the spams come first
flags = [mail < 1, mail < MAILS, (mail >= 1) & (mail <= SPAM)]
by_library = [f1_score(mail < SPAM, flagged) for flagged in flags]

# %% drills
coin = metrics(SPAM // 2, (MAILS - SPAM) // 2)
found, alarms = (ill & ~fooled).sum(), (~ill & fooled).sum()
