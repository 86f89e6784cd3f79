// Roadmaps, bundles, the queue and spend.

const phaseRow = (phase) => row(null, what(phase.title || `Phase ${phase.id}`, steps(phase)), meter(phase.percent));

function roadmapsView({ only }) {
  const draw = (r) =>
    folding([what(r.title, dotted(steps(r), r.path)), meter(r.percent)], () =>
      h(
        "div",
        { class: "inner" },
        r.phases.map(phaseRow),
        recordLink(r.path) && row(null, h("a", { href: recordLink(r.path) }, "Open the roadmap")),
      ),
    );
  const finished = liveRoadmaps.filter((r) => r.open === 0);
  const group = (title, some, first) =>
    some.length > 0 && panel(title, { total: some.length }, list(some, draw, { first }));
  return [
    heading("Roadmaps", "Deferred and cancelled steps count neither as done nor as left."),
    group("Under way", unfinished, 100),
    only !== "unfinished" && group("Nothing left open", finished, 10),
    !only && group("Drafts, put off or archived", data.parked, 10),
    only &&
      h("p", { class: "line" }, h("a", { href: address("roadmaps") }, `All ${count(roadmaps.length, "roadmap")}`)),
  ];
}

const capital = (word) => word[0].toUpperCase() + word.slice(1);

// columnView lists one column of every bundle's board.
function columnView(name) {
  const held = inColumn(name);
  const draw = (t) => row(recordLink(t.path), what(t.title, dotted(t.name, t.model_tier, waits(t))), chip(name));
  return [
    heading(`${capital(name)} tickets`, `${count(held.length, "ticket")} in all bundles`),
    panel("", {}, list(held, draw)),
  ];
}

function bundlesView({ column }) {
  if (column) return columnView(column);
  if (data.bundles.length === 1) return bundleView(data.bundles[0].path);
  const counts = (b) => b.columns.map(({ name, tickets: held }) => held.length > 0 && `${number(held.length)} ${name}`);
  const draw = (b) =>
    row(
      address("bundles", b.path),
      what(b.title, dotted(b.name, ...counts(b))),
      b.problem && chip("error"),
      meter(b.percent),
    );
  return [heading("Bundles", "The tickets made from each roadmap."), panel("", {}, list(data.bundles, draw))];
}

const waits = (t) => t.reasons.map((reason) => reason.message).join("; ");

const ticketCard = (t) =>
  h(
    "a",
    { class: "ticket", href: recordLink(t.path) },
    h("span", { class: "line" }, h("small", {}, dotted(t.id, t.model_tier)), driftIn.has(t.path) && chip("drifted")),
    h("span", {}, t.title),
    t.reasons.length > 0 && h("small", {}, waits(t)),
  );

// usualLanes are shown even when they are empty: draft, waiting, ready and done.
const usualLanes = 4;

function bundleView(path) {
  const b = data.bundles.find((other) => other.path === path);
  if (!b) return null;
  const filled = b.columns.filter((column) => column.tickets.length > 0).length;
  // The fewer lanes have tickets, the more cards fit side by side in each.
  const across = Math.max(usualLanes - filled, 1);
  const lane = ({ name, tickets: held }) =>
    h(
      "section",
      { class: held.length > 0 ? "lane" : "lane bare" },
      h("h2", {}, capital(name), h("small", {}, number(held.length))),
      list(held, ticketCard, { first: 4 * across, none: "" }),
    );
  return [
    heading(b.title, [
      `${number(b.done)} of ${count(b.done + b.open, "ticket")} done`,
      h("code", {}, b.path),
      recordLink(b.roadmap) && h("a", { href: recordLink(b.roadmap) }, "Roadmap"),
    ]),
    b.problem && panel("", {}, row(null, what(b.problem), chip("error"))),
    h(
      "div",
      { class: "board", tabindex: 0 },
      b.columns.filter((column, i) => i < usualLanes || column.tickets.length > 0).map(lane),
    ),
    b.graph.nodes.length > 0 &&
      panel(
        "Dependencies",
        {},
        graph("Dependencies", b.graph, (node) => tickets.get(node.path)?.column ?? node.status),
        h(
          "p",
          { class: "note" },
          "An arrow leads from a ticket to one that it blocks.",
          b.graph.edges.some((edge) => edge.kind === "parent_of") && " A dashed one leads from a parent to its child.",
          b.graph.edges.some((edge) => edge.on_loop) && " Red ones run in a loop.",
          b.graph.groups.some((group) => group.after) && " Each phase also waits for those to its left.",
        ),
      ),
  ];
}

const queueRow = (item, href = recordLink(item.path)) =>
  row(
    href,
    what(item.title, [
      dotted(item.id, item.priority, item.blocked),
      item.reasons.map((reason) => h("div", {}, reason.evidence)),
    ]),
    item.blocked && chip("blocked"),
    chip(item.verdict),
  );

const queueFacets = [
  { name: "verdict", any: "Any verdict", valuesOf: (item) => item.verdict },
  { name: "state", any: "Blocked or not", valuesOf: (item) => (item.blocked ? "blocked" : "unblocked") },
];

const withheldFresh = (data.queue.summary.fresh ?? 0) - freshItems.length;
const withheldLine = `Left out, since git ignores them: ${count(withheld, "queue item")} (${withheldFresh} fresh).`;

function queueView(query) {
  const { shown, menus } = filtered(queue, queueFacets, query);
  return [
    heading("Queue", "Whether the premise of each open item still holds.", withheld > 0 && withheldLine),
    menus,
    panel("", {}, list(shown, queueRow)),
  ];
}

const dollars = (usd) => (usd === null ? "unknown" : `$${usd.toFixed(usd > 0 && usd < 0.1 ? 4 : 2)}`);

const maxChartDays = 120;

// calendar returns the last days up to the latest, with those that had no calls.
function calendar(days) {
  const byName = new Map(days.map((day) => [day.name, day]));
  const [start, end, length] = [Date.parse(days[0].name), Date.parse(days.at(-1).name), 24 * 60 * 60 * 1000];
  const span = Math.min((end - start) / length + 1, maxChartDays);
  return Array.from({ length: span }, (_, i) => new Date(end - (span - 1 - i) * length).toISOString().slice(0, 10)).map(
    (name) => byName.get(name) ?? { name, cost_usd: 0, saved_usd: 0 },
  );
}

function spendChart(days) {
  const most = Math.max(...days.flatMap((day) => [day.cost_usd ?? 0, day.saved_usd ?? 0]));
  const column = (usd, tone) => h("i", { class: tone, style: { height: `${(100 * usd) / most || 0}%` } });
  const drawDay = (day) =>
    h(
      "div",
      { class: "day", title: `${day.name}: ${dollars(day.cost_usd)} spent, ${dollars(day.saved_usd)} saved` },
      column(day.cost_usd, "info"),
      column(day.saved_usd, "good"),
    );
  return (
    most > 0 &&
    h(
      "div",
      { class: "chart", "aria-hidden": "true" },
      h("small", {}, dollars(most)),
      h("div", { class: "days" }, days.map(drawDay)),
      h("div", { class: "axis" }, h("small", {}, days[0].name), days.length > 1 && h("small", {}, days.at(-1).name)),
    )
  );
}

function spendView() {
  const { summary: total, days, from } = data.cost;
  const cells = (tag, texts) =>
    h(
      "tr",
      {},
      texts.map((text) => h(tag, {}, text)),
    );
  const unpriced = (n, word) => (n > 0 ? `, ${count(n, word)} of unknown cost` : "");
  return [
    heading("Spend", `Model calls by the user who made this page, in all repositories${from && `, since ${from}`}.`),
    h(
      "div",
      { class: "answers" },
      answer(
        "Spent",
        figure(dollars(total.cost_usd), count(total.calls, "call") + unpriced(total.unknown_calls, "call")),
      ),
      answer(
        "Saved by the cache",
        figure(dollars(total.saved_usd), count(total.hits, "hit") + unpriced(total.unknown_hits, "hit")),
      ),
    ),
    panel(
      ["By day", chip("spent", "info"), chip("saved", "good")],
      {},
      days.length === 0
        ? empty("No calls in these days.")
        : [
            spendChart(calendar(days)),
            h(
              "div",
              { class: "scrolls", tabindex: 0 },
              h(
                "table",
                { class: "figures-table" },
                cells("th", ["Day", "Calls", "Spent", "Hits", "Saved"]),
                days
                  .toReversed()
                  .map((day) =>
                    cells("td", [
                      day.name,
                      number(day.calls),
                      dollars(day.cost_usd),
                      number(day.hits),
                      dollars(day.saved_usd),
                    ]),
                  ),
              ),
            ),
          ],
    ),
  ];
}
