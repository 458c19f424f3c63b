"""A year of one student's work, as the browser stores it (format 2)."""

import json
import random
import time
from collections.abc import Iterator
from typing import Any
from urllib.parse import quote, urlsplit

DAY = 24 * 60 * 60 * 1000
MINUTE = 60 * 1000
Stored = Iterator[tuple[str, dict[str, Any]]]


def a_years_storage(catalog: Any, site: str, seed: int) -> dict[str, Any]:
    """Playwright's `storage_state`, for the site at this address."""
    luck, now = random.Random(seed), int(time.time() * 1000)
    entries = dict([*_answers(catalog, luck, now), *_sittings(catalog, luck, now)])
    scheme, host, path, *_ = urlsplit(site)
    items = [
        {"name": f"editorial.2/{quote(path, safe='')}/{key}", "value": json.dumps(entry)}
        for key, entry in entries.items()
    ]
    return {"origins": [{"origin": f"{scheme}://{host}", "localStorage": items}]}


def _answers(catalog: Any, luck: random.Random, now: int) -> Stored:
    """Each day, nine templates and one other part. A third are wrong, and a third take a hint."""
    parts = [(f"{p['id']}#{q['label']}", q) for p in catalog["problems"] for q in p["parts"]]
    templates = [(key, part["variants"]) for key, part in parts if "variants" in part]
    others = [(key, 0) for key, part in parts if "variants" not in part]
    for n in range(3650):
        part, variants = luck.choice(templates if n % 10 else others)
        item: dict[str, Any] = {"part": part, "at": now - (n + 1) * DAY // 10}
        if variants:
            item["variant"] = luck.randrange(variants)
        answer = f"{part}~{item['variant']}" if variants else part
        yield f"answers/{answer}", {"text": "12", "at": item["at"]}
        yield f"events/a{n}", item | {"kind": "attempt", "right": luck.random() > 1 / 3}
        if luck.random() < 1 / 3:
            yield f"events/h{n}", item | {"kind": "help", "seen": "hint", "at": item["at"] - MINUTE}


def _sittings(catalog: Any, luck: random.Random, now: int) -> Stored:
    """One past paper a month."""
    past = [p["id"] for p in catalog["papers"] if p["year"] and not p["mock"]]
    for month, paper in enumerate(luck.sample(past, 12), 1):
        start = now - 30 * month * DAY
        end, sitting = start + 60 * MINUTE, f"{paper}@{start}"
        problems = [problem for problem in catalog["problems"] if problem["paper"] == paper]
        questions = [{"problem": problem["id"]} for problem in problems]
        section = {"questions": questions, "minutes": 60, "code": True, "start": start, "end": end}
        yield f"sittings/{sitting}", {"paper": paper, "sections": [section], "at": end}
        for problem in problems:
            for part in problem["parts"]:
                key, of = f"{sitting}/{problem['id']}#{part['label']}", part["points"]
                mark = {"points": luck.choice([0, of, of]), "of": of, "ticks": [], "by": "machine"}
                yield f"answers/{key}", {"text": "12", "at": end}
                yield f"scores/{key}", mark | {"at": end}
