"""The scripts are published without comments, by a minifier that does not parse them.

It drops the spaces in a template literal that is nested in another, so write none.
"""

import subprocess

from sandbox import ROOT

SOURCE = ROOT / "src/editorial/host/theme/assets/editorial"
CHANGED = """
const [source, published, ...names] = process.argv.slice(1);
const options = {ecmaVersion: "latest", sourceType: "module"};
const tree = (file) => JSON.stringify(
  require("espree").parse(fs.readFileSync(file, "utf8"), options),
  (key, value) => (key === "start" || key === "end" ? undefined : value),
);
for (const name of names)
  if (tree(`${source}/${name}`) !== tree(`${published}/${name}`)) console.log(name);
"""


def test_each_published_script_means_what_its_source_does(club):
    names = [file.relative_to(SOURCE).as_posix() for file in SOURCE.rglob("*.js")]
    command = ["node", "--eval", CHANGED, SOURCE, club.root / "site/assets/editorial", *names]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert names and (done.returncode, done.stdout) == (0, ""), done.stderr
