// The planner's line. The server works out where it falls; this moves it, and keeps the unsaved work in the address.
const form = document.getElementById("plan");
const control = (name) => document.getElementById(name);

function drawLineAt(length) {
  const chart = document.querySelector("#picture .js-plotly-plot");
  if (chart) Plotly.relayout(chart, { "shapes[0].x0": length, "shapes[0].x1": length });
}

function keepInAddress() {
  const fields = new URLSearchParams(new FormData(form));
  for (const name of ["csrfmiddlewaretoken", "drawn"]) fields.delete(name);
  const address = `${form.getAttribute("hx-get")}?${fields}`;
  history.replaceState(null, "", address);
  form.setAttribute("action", address);
  document.querySelector(".top [name=next]").value = address;
}

// Browsers limit how often an address may change, so while the line is dragged it follows only now and then.
const ADDRESS_MILLISECONDS = 100;
let addressTimer;
form.addEventListener("input", ({ target }) => {
  document.querySelector("main > .notice.success")?.style.setProperty("visibility", "hidden"); // no longer saved
  if (target.id === "slider") control("waitlisted").value = target.value;
  if (["slider", "waitlisted"].includes(target.id)) {
    control("by").value = "waitlisted";
    drawLineAt(Number(target.value));
  }
  if (target.id === "cutoff") control("by").value = "cutoff";
  addressTimer ??= setTimeout(() => {
    addressTimer = null;
    keepInAddress();
  }, ADDRESS_MILLISECONDS);
});
document.addEventListener("submit", () => addressTimer && keepInAddress(), true);
form.addEventListener("htmx:beforeRequest", keepInAddress);

// The control that was not set shows what the other comes to.
document.addEventListener("htmx:afterSettle", () => {
  const { cutoff, waitlisted } = control("verdict").dataset;
  const isByLength = control("by").value === "waitlisted";
  if (isByLength && control("cutoff")) control("cutoff").value = cutoff;
  if (!isByLength) control("waitlisted").value = waitlisted;
  if (document.activeElement !== control("slider") && !isDragging) {
    control("slider").value = waitlisted;
    drawLineAt(Number(waitlisted));
  }
});

// Enter saves only from the name.
form.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && event.target.matches("[type=number], [type=range]")) event.preventDefault();
});

let isDragging = false;
function dragTo({ clientX }, chart) {
  const { margin, xaxis } = chart.layout;
  const box = chart.getBoundingClientRect();
  const share = (clientX - box.left - margin.l) / (box.width - margin.l - margin.r);
  control("slider").value = Math.round(share * xaxis.range[1]);
  control("slider").dispatchEvent(new Event("input", { bubbles: true }));
}
for (const type of ["pointerdown", "pointermove", "pointerup", "pointercancel"]) {
  form.addEventListener(type, (event) => {
    const chart = event.target.closest("#picture .js-plotly-plot");
    if (!chart) return;
    if (type === "pointerdown") chart.setPointerCapture(event.pointerId);
    // A finger that comes down may be about to scroll the page, so only a sideways move or a tap counts.
    const isSideways = type === "pointermove" && Math.abs(event.movementX) > Math.abs(event.movementY);
    if (isDragging && (isSideways || type === "pointerup")) dragTo(event, chart);
    isDragging = type === "pointerdown" || (isDragging && type === "pointermove");
  });
}
