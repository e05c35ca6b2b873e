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

// A chart is drawn for the screen's width. With a view box it shrinks to the paper's instead of being cut off.
const chartLayers = () => document.querySelectorAll(".chart .main-svg");
addEventListener("beforeprint", () => {
  for (const svg of chartLayers()) svg.setAttribute("viewBox", `0 0 ${svg.getAttribute("width")} ${svg.getAttribute("height")}`);
});
addEventListener("afterprint", () => chartLayers().forEach((svg) => svg.removeAttribute("viewBox")));

if (document.querySelector("[data-print]")) addEventListener("load", () => print());
document.getElementById("print")?.addEventListener("click", () => print());

document.addEventListener("change", ({ target }) => {
  if (target.matches("[data-submit]")) target.form.submit();
});

// What is typed in a marked box outlasts a change of language or signing in again, in this tab and for this person.
const signOut = document.getElementById("sign-out");
const keptAs = (path) => `${signOut.dataset.user} ${path}`;
for (const box of document.querySelectorAll("[data-keep]")) {
  const key = keptAs(box.form.getAttribute("action"));
  box.value ||= sessionStorage.getItem(key) ?? "";
  box.addEventListener("input", () => sessionStorage.setItem(key, box.value));
}
for (const done of document.querySelectorAll("[data-forget]")) sessionStorage.removeItem(keptAs(done.dataset.forget));
signOut?.addEventListener("submit", () => sessionStorage.clear());
