# %% setup
import math
from collections.abc import Callable
from functools import partial

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import torch
from transformers import AutoModel, AutoTokenizer

SEED = 0

# %% games
ICON_TEXT = """
object thing item; person people group; job work profession; animal creature fauna;
plant nature tree; food eating meal; building house construction; place area land;
vehicle transport travel; tool instrument device; clothes wear costume; toy game play;
sport exercise competition; music song sound; art picture drawing; book writing paper;
science research knowledge; medicine health cure; money wealth trade; law rule crime;
weapon war fight; defence protection shield; fiction imaginary legend; old past history;
child baby young; celebration party holiday; machine mechanical engine;
electricity electronic computer; time clock duration; death evil danger;
water liquid sea; fire heat burning; air sky flying; earth ground soil; cold snow ice;
sun light day; night moon space; weather cloud rain; metal iron steel; wood timber log;
stone rock mineral; fabric cloth thread; glass transparent clear; head face hair;
eye seeing looking; mouth tooth taste; hand arm holding; foot leg walking;
big huge tall; small tiny short; fast speed race; slow calm sleep; round circle wheel;
long line straight; sharp point cutting; inside container box; up high climbing;
down low under; red; yellow; green; black; white; clean washing tidy
"""
# A clue names each of its icons by the first word of the icon's description.
PRACTICE_TEXT = """
penguin: animal cold black white; bee: animal small air yellow;
turtle: animal slow defence water; dragon: fiction animal fire air;
dentist: job medicine mouth; pirate: person water law money;
pizza: food round fire red; cactus: plant sharp sun; library: building book slow;
lighthouse: building sun water up; volcano: place up fire stone;
submarine: vehicle water down weapon; telescope: tool eye night long;
helmet: clothes head defence; umbrella: object weather defence hand;
oven: machine fire food inside; chess: toy weapon black white;
drum: music round hand; tornado: weather air round death; fossil: stone old animal
"""
TEST_TEXT = """
octopus: animal water hand long; bat: animal night air black;
crab: animal water red sharp; polar bear: animal big white cold;
kangaroo: animal foot up inside; parrot: animal air mouth green;
mosquito: animal small air sharp; crocodile: animal green mouth water;
sloth: animal slow plant; ant: animal small job person; horse: animal vehicle fast;
jellyfish: animal water glass death; rooster: animal sun music time;
worm: animal long earth small; rhinoceros: animal big sharp head;
squirrel: animal plant small up; cow: animal food black white;
firefly: animal sun night small; mammoth: animal old big cold;
woodpecker: animal air wood mouth; ostrich: animal fast foot long;
unicorn: fiction animal white sharp; witch: fiction person air clean;
werewolf: fiction animal night person; fairy: fiction small air person;
zombie: fiction death foot slow; phoenix: fiction animal fire old;
yeti: fiction cold big foot; superhero: fiction person defence clothes;
nurse: job medicine white; plumber: job water tool building;
gardener: job plant tool; sailor: job water vehicle; lawyer: job law mouth book;
soldier: job weapon green; blacksmith: job metal fire; journalist: job book fast eye;
lifeguard: job water defence red; shepherd: job animal fabric defence;
waiter: job food hand; sculptor: job art stone; programmer: job electricity book;
thief: person law money night; king: person law head money;
archaeologist: job old earth science; babysitter: job child defence;
bride: person celebration white clothes; butcher: job food animal sharp;
lemon: food plant yellow mouth; tomato: food red round plant;
honey: food yellow animal air; carrot: food plant long down; salt: food white stone;
watermelon: food big green red; sushi: food water animal round;
rice: food white small plant; sausage: food animal long; tea: water fire plant;
wine: water red celebration old; lollipop: food child round wood;
coconut: food plant round white; onion: food plant eye water;
sunflower: plant sun yellow; moss: plant green stone small; oak: plant big wood old;
wheat: plant food yellow earth; nettle: plant green fire hand;
school: building child science; skyscraper: building up big glass;
tent: building fabric night plant; pharmacy: building medicine money;
cinema: building art eye fiction; garage: building vehicle inside;
restaurant: building food money; dam: building water defence electricity;
observatory: building night eye science; gym: building sport metal;
barn: building animal red wood; sauna: building fire water wood;
hotel: building slow money vehicle; courthouse: building law person;
glacier: place cold slow big; swamp: place water earth green;
waterfall: water down fast stone; harbour: place vehicle water;
mountain: place up stone cold; tunnel: place down long vehicle;
market: place money food person; circus: place celebration animal round;
orchard: place plant food; battlefield: place weapon death;
motorcycle: vehicle fast round machine; bus: vehicle person big;
tank: vehicle weapon metal defence; skateboard: vehicle toy wood round;
taxi: vehicle yellow money; sailboat: vehicle water air fabric;
wheelchair: vehicle medicine round foot; fire engine: vehicle fire water red;
satellite: machine night round electricity; escalator: machine up foot;
saw: tool sharp wood mouth; comb: tool head clean; spoon: tool food round metal;
compass: tool place round metal; syringe: tool medicine sharp water;
paintbrush: tool art hand; ruler: tool long science; razor: tool sharp head;
torch: tool sun electricity hand; rake: tool plant earth clean;
magnet: object metal science; eraser: tool clean book; crutch: tool medicine foot;
scarf: clothes cold long; socks: clothes foot fabric inside;
raincoat: clothes weather yellow; armour: clothes metal defence old;
nappy: clothes child clean; mask: clothes head celebration fiction;
ring: clothes hand round money; belt: clothes long round animal;
towel: fabric clean water; blanket: fabric slow fire; coffin: inside death wood;
suitcase: inside vehicle clothes; aquarium: inside glass water animal;
coin: money metal round small; passport: book vehicle law head;
parachute: fabric air down slow; handcuffs: metal hand law round;
cradle: object child slow wood; bandage: fabric medicine white long;
battery: object electricity inside small; window: glass building eye;
television: electricity eye art building; printer: machine book black;
vacuum cleaner: machine clean air earth; kettle: machine water fire;
fan: machine air cold round; radio: electricity music air;
stopwatch: time sport fast; sundial: time sun stone old;
traffic light: sun vehicle red green; fireworks: celebration fire air night;
teddy bear: toy animal fabric slow; jigsaw puzzle: toy art small sharp;
dice: toy small white black; puppet: toy person hand fabric;
football: sport foot round; golf: sport small white green;
surfing: sport water wood up; archery: sport weapon sharp wood;
ice hockey: sport cold wood fast; fencing: sport weapon sharp white;
violin: music wood long hand; flute: music air long mouth;
choir: music person mouth; ballet: art music foot; comic: book art child fiction;
dictionary: book science big; earthquake: earth death building fast;
fog: weather white down eye; eclipse: night sun black; comet: night fast cold long;
flood: water death weather big; coal: stone black fire; pearl: round white water money;
cannon: weapon old metal round; nightmare: slow night death fiction;
vaccine: medicine defence sharp; funeral: celebration death black
"""
icons = ["\n".join(text.title().split()) for text in ICON_TEXT.split(";")]
icon_of = {text.split()[0].lower(): i for i, text in enumerate(icons)}
clues = {
    secret.strip(): [icon_of[name] for name in clue.split()]
    for secret, clue in (
        line.split(":") for line in f"{PRACTICE_TEXT};{TEST_TEXT}".split(";")
    )
}
words = list(clues)


def deal(seed: int) -> list[dict]:
    """Make one game for each secret, with 99 other words drawn at random."""
    rng, games = np.random.default_rng(seed), []
    for secret, hints in clues.items():
        others = rng.choice([w for w in words if w != secret], 99, replace=False)
        options = rng.permutation([secret, *others]).tolist()
        games.append({"hints": hints, "options": options, "label": secret})
    return games


games = deal(3 * SEED)
practice, test = games[:20], games[20:]  # the test games are for the scorer

# %% encoder
SMALL = "sentence-transformers/all-MiniLM-L6-v2"


class Encoder:
    """Turn texts into vectors of length 1, and remember each result."""

    def __init__(self, name: str) -> None:
        self.tokenizer = AutoTokenizer.from_pretrained(name)
        self.model, self.known = AutoModel.from_pretrained(name), {}

    def vectors(self, texts: list[str]) -> torch.Tensor:
        batch = self.tokenizer(texts, padding=True, return_tensors="pt")
        tokens = self.model(**batch).last_hidden_state
        total = (tokens * batch["attention_mask"][..., None]).sum(dim=1)
        return torch.nn.functional.normalize(total)

    @torch.no_grad()
    def __call__(self, texts: list[str]) -> np.ndarray:
        if new := [text for text in texts if text not in self.known]:
            self.known.update(zip(new, self.vectors(new).numpy()))
        return np.array([self.known[text] for text in texts])


small = Encoder(SMALL)


def top_ten(match: np.ndarray, choices: list[str]) -> list[str]:
    return [choices[i] for i in np.argsort(-match, kind="stable")[:10]]


# %% baseline
def tagged(hints: list[int]) -> str:
    tags = ["HINT_PRIMARY"] + ["HINT"] * (len(hints) - 1)
    parts = [f"<{tag}>\n{icons[i]}\n</{tag}>" for tag, i in zip(tags, hints)]
    return "\n".join(["The following hints at our target word:", *parts])


def guess_words(hints: list[int], choices: list[str]) -> list[str]:
    """Return ten of the choices, the most likely first."""
    return top_ten(small(choices) @ small([tagged(hints)])[0], choices)


# %% metric
def metric(guesses: list[str], secret: str) -> float:
    guesses = [guess.lower() for guess in guesses[:10]]
    if secret.lower() not in guesses:
        return 0.0
    rank = guesses.index(secret.lower()) + 1
    return 0.9 + 0.1 / math.log2(rank + 1)


# %% scorer
from collections.abc import Callable


def score(
    guess_words: Callable[..., list[str]], test: list[dict], metric: Callable
) -> float:
    total = 0.0
    for game in test:
        guesses = list(guess_words(game["hints"], game["options"]))
        assert len(guesses) == 10, f"expected 10 guesses, got {len(guesses)}"
        unknown = [
            guess for guess in guesses if str(guess).lower() not in game["options"]
        ]
        assert not unknown, f"{unknown[0]!r} is not one of the choices"
        total += metric(guesses, game["label"])
    return total / len(test)


# %% train_plot
used = pd.Series([icons[i].split()[0] for game in practice for i in game["hints"]])
fig, ax = plt.subplots(figsize=(7, 3.4))
used.value_counts().plot.bar(ax=ax, fontsize=8)
ax.set(xlabel="icon (its first word)", ylabel="practice clues that use it")
plt.show()


# %% by_hand
letters = list("abcdefghijk")
third, tenth, eleventh = (metric(letters, secret) for secret in "cjk")

# %% measure
deals = [test, deal(3 * SEED + 1)[20:], deal(3 * SEED + 2)[20:]]
results, mean = {}, pd.Series(dtype=float)


def measure(name: str, method: Callable) -> None:
    """Record the score of each test game, in each of the three deals."""
    results[name] = np.array(
        [[score(method, [g], metric) for g in games] for games in deals]
    )
    mean[name] = results[name].mean()


def gain(new: str, old: str) -> tuple[float, float]:
    """Return the mean gain, and its standard error over the secrets."""
    change = (results[new] - results[old]).mean(axis=0)
    return change.mean(), change.std(ddof=1) / np.sqrt(len(change))


measure("tagged text", guess_words)


# %% plain
def plain(hints: list[int], choices: list[str]) -> list[str]:
    text = ", ".join(icons[i] for i in hints)
    return top_ten(small(choices) @ small([text])[0], choices)


measure("plain text", plain)


# %% summed
def summed(hints: list[int], choices: list[str], first: float = 1) -> list[str]:
    C = small(icons) @ small(choices).T  # (icons, choices)
    return top_ten(first * C[hints[0]] + C[hints[1:]].sum(axis=0), choices)


measure("sum over icons", summed)
measure("first icon × 3", partial(summed, first=3))

# %% hubs_plot
C = small(icons) @ small(words).T
lists = [summed(game["hints"], words) for game in practice]
picked = np.array([sum(word in guesses for guesses in lists) for word in words])
level = C.mean(axis=0)
fig, ax = plt.subplots()
ax.plot(level, picked, "o", alpha=0.4)
hub = int(np.argmax(picked))
ax.annotate(
    words[hub],
    (level[hub], picked[hub]),
    (-8, -3),
    textcoords="offset points",
    ha="right",
)
ax.set(xlabel="the word's mean cosine with all icons", ylabel="top tens that it is in")
plt.show()
low, high = np.array_split(picked[np.argsort(level, kind="stable")], 2)


# %% hub_example
thing, igloo = np.array([[0.4, 0.4, 0.4], [0.3, 0, 0]])  # cold, fire, music
leads = [word[0] - word.mean() for word in (thing, igloo)]


# %% standardised
def standardised(hints: list[int], choices: list[str], encoders: list) -> list[str]:
    match = np.zeros(len(choices))
    for encode in encoders:
        C = encode(icons) @ encode(choices).T  # (icons, choices)
        Z = (C - C.mean(axis=0)) / C.std(axis=0)  # each word by itself
        match += Z[hints].sum(axis=0)
    return top_ten(match, choices)


measure("standardised", partial(standardised, encoders=[small]))

# %% larger
large = Encoder("sentence-transformers/all-mpnet-base-v2")
measure("larger encoder", partial(standardised, encoders=[large]))
measure("two encoders", partial(standardised, encoders=[small, large]))
parameters = sum(e.model.num_parameters() for e in (small, large))
from_larger, larger_error = gain("larger encoder", "standardised")
from_both, both_error = gain("two encoders", "larger encoder")

# %% fine_tune
torch.manual_seed(SEED)
tuned = Encoder(SMALL)
tuned.model.train()
optimiser = torch.optim.AdamW(tuned.model.parameters(), lr=1e-5, fused=True)
for _ in range(2):
    for pair in torch.randperm(20).split(2):
        u = tuned.vectors([tagged(practice[i]["hints"]) for i in pair])
        v = tuned.vectors([practice[i]["label"] for i in pair])
        loss = ((1 - (u * v).sum(dim=1)) ** 2).mean()
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
tuned.model.eval()


def fine_tuned(hints: list[int], choices: list[str]) -> list[str]:
    return top_ten(tuned(choices) @ tuned([tagged(hints)])[0], choices)


def right_and_wrong(encode: Encoder) -> tuple[float, float]:
    """Return the mean cosine of a test clue with its secret, and with the others."""
    C = encode([tagged(game["hints"]) for game in test]) @ encode(words[20:]).T
    return C.diagonal().mean(), C[~np.eye(len(C), dtype=bool)].mean()


before, after = right_and_wrong(small), right_and_wrong(tuned)
measure("fine-tuned", fine_tuned)

# %% ladder_plot
RUNGS = ["tagged text", "plain text", "sum over icons", "standardised"]
RUNGS += ["larger encoder", "two encoders"]
ladder = dict(sorted(((k, results[k][0].mean()) for k in RUNGS), key=lambda x: x[1]))
fig, ax = plt.subplots()
for name, values in results.items():
    error = values.mean(axis=0).std(ddof=1) / np.sqrt(len(test))
    ax.errorbar(
        mean[name], name, xerr=error, fmt="o", c="C0" if name in RUNGS else "gray"
    )
    ax.plot(values.mean(axis=1), [name] * 3, "k|")
ax.invert_yaxis()
ax.set(xlabel="test score on the stand-in")
plt.show()

# %% twenty_plot
rng = np.random.default_rng(SEED)
change = (results["two encoders"] - results["tagged text"])[0]
small_gains = rng.choice(change, (5000, 20)).mean(axis=1)
fig, ax = plt.subplots(figsize=(6.4, 3))
ax.hist(small_gains, bins=np.arange(-0.225, 0.5, 0.05), weights=np.full(5000, 0.02))
ax.axvline(change.mean(), color="k", linestyle="--", label="on all test games")
ax.set(xlabel="gain over the baseline, on 20 games", ylabel="share of draws (%)")
ax.legend()
plt.show()

# %% random_drill
hundred = [str(i) for i in range(100)]
by_chance = np.mean([metric(hundred, secret) for secret in hundred])

# %% axis_drill
by_row = C - C.mean(axis=1, keepdims=True)
same_lists = all(
    top_ten(by_row[g["hints"]].sum(axis=0), words) == guesses
    for g, guesses in zip(practice, lists)
)
