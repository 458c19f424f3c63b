// Python, off the page's thread, so that an endless loop can be stopped.

const MOST_PRINTED = 20_000;
/** @type {Promise<any> | undefined} */
let ready;
let printed = "";

/** @param {Runtime} runtime @param {string} judge */
async function boot(runtime, judge) {
  const { loadPyodide } = await import(`${runtime.python}pyodide.mjs`);
  const python = await loadPyodide({ indexURL: runtime.python });
  await python.loadPackage(runtime.hosted ? runtime.python + runtime.numpy : "micropip", {
    messageCallback() {},
  });
  if (!runtime.hosted) await python.pyimport("micropip").install(runtime.numpy);
  const decoder = new TextDecoder();
  /** @param {Uint8Array} bytes */
  function write(bytes) {
    if (printed.length < MOST_PRINTED) printed += decoder.decode(bytes, { stream: true });
    return bytes.length;
  }
  python.setStdout({ write, isatty: true });
  python.setStderr({ write, isatty: true });
  python.setStdin({ stdin: () => null });
  python.runPython(`${judge}\nimport json, numpy.random, numpy.testing`);
  return python.runPython("lambda job: json.dumps(judge(*json.loads(job))._asdict())");
}

onmessage = async ({ data: { runtime, judge, job } }) => {
  let status = "unavailable";
  try {
    const run = await (ready ??= boot(runtime, judge));
    postMessage({ status: "running" });
    [status, printed] = ["crashed", ""];
    const verdict = JSON.parse(run(JSON.stringify(job)));
    postMessage({ ...verdict, printed: printed.slice(0, MOST_PRINTED) });
  } catch (error) {
    postMessage({ status, message: String(error).trim().split("\n").at(-1), printed: "" });
  }
};
