// Python, off the page's thread, so that an endless loop can be stopped.
// Its first message starts it, and each later one is a job. `News` lists what it sends back.

const MOST_PRINTED = 20_000;
const RUNNER = `
import json
def call(name, *arguments):
    return globals()[name](*arguments)
lambda job, snapshot=Snapshot(): json.dumps(isolated(snapshot, lambda: call(*json.loads(job)))._asdict())`;
let printed = 0;

/** @param {News} news */
const tell = (news) => postMessage(news);
/** @param {unknown} error */
const lastLine = (error) => String(error).trim().split("\n").at(-1) ?? "";

/** Pyodide reports no progress, and waits for good if a download fails, so we watch its downloads. @param {typeof fetch} ownFetch @returns {typeof fetch} */
function watched(ownFetch) {
  let [bytes, open] = [0, 0];
  const report = () => tell({ kind: "loading", bytes, isDownloading: open > 0 });
  /** @param {Response} response */
  async function count(response) {
    if (!response.ok) throw new Error(`a download gave status ${response.status}`);
    const reader = response.clone().body?.getReader();
    for (let chunk; (chunk = (await reader?.read())?.value); report()) bytes += chunk.length;
    open -= 1;
    report();
  }
  return (...request) => {
    open += 1;
    report();
    const response = ownFetch(...request);
    response.then(count).catch((error) => tell({ kind: "failed", message: lastLine(error) }));
    return response;
  };
}

/** @param {Runtime} runtime */
async function loadPython({ python: folder, hosted, numpy }) {
  const ownFetch = fetch.bind(self);
  self.fetch = watched(ownFetch);
  const { loadPyodide } = await import(`${folder}pyodide.mjs`);
  const python = await loadPyodide({ indexURL: folder });
  await python.loadPackage(hosted ? folder + numpy : "micropip", { messageCallback() {} });
  if (!hosted) await python.pyimport("micropip").install(numpy);
  self.fetch = ownFetch;
  return python;
}

const decoder = new TextDecoder();
/** @param {Uint8Array} bytes */
function write(bytes) {
  if (printed < MOST_PRINTED) {
    const text = decoder.decode(bytes, { stream: true }).slice(0, MOST_PRINTED - printed);
    printed += text.length;
    tell({ kind: "printed", text: printed < MOST_PRINTED ? text : `${text}\n[and more]` });
  }
  return bytes.length;
}

/** @param {(job: string) => string} run @param {unknown} job */
function carryOut(run, job) {
  printed = 0;
  try {
    tell({ kind: "judged", ...JSON.parse(run(JSON.stringify(job))) });
  } catch (error) {
    tell({ kind: "judged", status: "crashed", message: lastLine(error) });
  }
}

onmessage = async ({ data: { runtime, sources } }) => {
  try {
    const python = await loadPython(runtime);
    python.setStdout({ write });
    python.setStderr({ write });
    python.setStdin({ stdin: () => null });
    const run = python.runPython([...sources, RUNNER].join("\n"));
    onmessage = ({ data }) => carryOut(run, data);
    tell({ kind: "ready" });
  } catch (error) {
    tell({ kind: "failed", message: lastLine(error) });
  }
};
