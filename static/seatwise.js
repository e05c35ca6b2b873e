// Everything here is an enhancement of pages that the server renders.
const plotlyUrl = document.currentScript.dataset.plotly;
let plotlyLoaded;

// Plotly is large, so only pages with a chart fetch it.
async function drawCharts() {
  const charts = document.querySelectorAll(".chart:not(.drawn)");
  if (!charts.length) return;
  charts.forEach((chart) => chart.classList.add("drawn"));
  plotlyLoaded ??= new Promise((onload) => {
    document.head.append(Object.assign(document.createElement("script"), { src: plotlyUrl, onload }));
  });
  await plotlyLoaded;
  for (const chart of charts) {
    const { data, layout } = JSON.parse(chart.querySelector("script").textContent);
    Plotly.newPlot(chart, data, layout, { displayModeBar: false, responsive: true });
  }
}

drawCharts();
document.addEventListener("htmx:afterSettle", drawCharts);
document.addEventListener("htmx:beforeCleanupElement", ({ target }) => {
  if (target.classList?.contains("js-plotly-plot")) Plotly.purge(target);
});
document.addEventListener("htmx:afterRequest", ({ detail }) => {
  if (detail.successful) document.getElementById("offline").hidden = true;
});
for (const failure of ["htmx:sendError", "htmx:responseError"]) {
  document.addEventListener(failure, () => (document.getElementById("offline").hidden = false));
}

// The server acts once on a form that is sent twice, but a browser keeps only the second answer's cookies.
const DOUBLE_CLICK_MILLISECONDS = 3000;
const lastSent = new WeakMap();
document.addEventListener("submit", (event) => {
  const form = event.target;
  const question = form.dataset.confirm;
  const isRepeat = form.method === "post" && Date.now() - lastSent.get(form) < DOUBLE_CLICK_MILLISECONDS;
  if (isRepeat || (question && !confirm(question))) event.preventDefault();
  else lastSent.set(form, Date.now());
});

// A form that was refused comes back at the top of its page, which may be far from the reason.
document.querySelector(".notice.error:not([hidden]), .errorlist")?.scrollIntoView({ block: "center" });

function closeMenus(except) {
  for (const menu of document.querySelectorAll("details.menu[open]")) if (!menu.contains(except)) menu.open = false;
}
document.addEventListener("click", ({ target }) => closeMenus(target));
document.addEventListener("keydown", ({ key }) => key === "Escape" && closeMenus(null));

if (document.querySelector("[data-print]")) addEventListener("load", () => print());

document.addEventListener("change", ({ target }) => {
  if (target.matches("[data-submit]")) target.form.submit();
});

// Alt with an arrow moves the current line of the order of merit.
document.getElementById("id_order")?.addEventListener("keydown", (event) => {
  const step = { ArrowUp: -1, ArrowDown: 1 }[event.key];
  if (!event.altKey || !step) return;
  event.preventDefault();
  const box = event.target;
  const lines = box.value.split("\n");
  const from = box.value.slice(0, box.selectionStart).split("\n").length - 1;
  if (!lines[from + step]) return;
  [lines[from], lines[from + step]] = [lines[from + step], lines[from]];
  box.value = lines.join("\n");
  box.selectionStart = box.selectionEnd = lines.slice(0, from + step).reduce((length, line) => length + line.length + 1, 0);
  box.dispatchEvent(new Event("input", { bubbles: true }));
});
