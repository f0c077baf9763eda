// The pages work without this script. It brings "today" up to date, and adds the search.
// Text is only ever set through textContent, so nothing that a source wrote becomes markup.
(() => {
  "use strict";
  const DAY = 86400;
  const OUTDATED_AFTER = 3 * DAY;
  const RESULTS_AT_ONCE = 40;
  const LETTERS = { ł: "l", ø: "o", đ: "d", ı: "i", ß: "ss", æ: "ae", œ: "oe" };

  const one = (selector, scope = document) => scope.querySelector(selector);
  const all = (selector, scope = document) => [...scope.querySelectorAll(selector)];
  const root = document.documentElement.dataset.root;
  const stamp = one("#stamp")?.dataset;

  const fold = (text) =>
    text
      .toLowerCase()
      .normalize("NFD")
      .replace(/[\u0300-\u036f'’]/g, "")
      .replace(/[łøđıßæœ]/g, (letter) => LETTERS[letter])
      .replace(/[^\p{L}\p{M}\p{N}]+/gu, " ");

  const addDays = (day, count) =>
    new Date(Date.parse(day) + count * DAY * 1000).toISOString().slice(0, 10);

  // The days are the calendar's own, wherever the visitor is.
  function timeAt(now) {
    const options = { timeZone: stamp.zone, year: "numeric", month: "2-digit", day: "2-digit" };
    const parts = new Intl.DateTimeFormat("en", options).formatToParts(now * 1000);
    const part = (type) => parts.find((each) => each.type === type).value;
    const today = `${part("year")}-${part("month")}-${part("day")}`;
    const weekend = one("#weekends").dataset.days.trim().split(" ")
      .map((each) => each.split(","))
      .map(([first, last, eve]) => ({ first, last, eve: Number(eve) }))
      .find(({ last }) => last >= today);
    return { now, today, tomorrow: addDays(today, 1), weekend };
  }

  function labelOf(day, { today, tomorrow, weekend }) {
    if (day === today) return stamp.today;
    if (day === tomorrow) return stamp.tomorrow;
    return weekend && weekend.first <= day && day <= weekend.last ? stamp.weekend : "";
  }

  // Returns the time that the search goes by. A page on which all is past is left as it was made.
  function bringUpToDate() {
    const made = Number(stamp.at);
    const time = timeAt(Math.max(made, Date.now() / 1000));
    const days = all(".day");
    const spans = all("[data-span]");
    const span = spans.find((each) => each.dataset.span >= time.today);
    const isPast = spans.length ? !span : days.length && days.every((x) => x.dataset.day < time.today);
    if (time.now - made > OUTDATED_AFTER || (isPast && spans.length)) {
      const alert = Object.assign(document.createElement("p"), { className: "alert" });
      alert.textContent = stamp.outdated;
      one("main .frame").prepend(alert);
    }
    for (const label of all(".label")) label.textContent = labelOf(label.closest(".day").dataset.day, time);
    if (isPast) return timeAt(made);
    for (const each of spans) each.hidden = each !== span;
    for (const each of all("[data-day]")) each.hidden = each.dataset.day < time.today;
    for (const each of all("[data-over]")) each.hidden = each.dataset.over <= time.now;
    for (const section of all(".day, .running")) {
      section.hidden ||= !section.closest("[data-span]") && !one("li:not([hidden])", section);
    }
    one(`.strip [data-day="${time.today}"]`)?.setAttribute("aria-current", "date");
    return time;
  }

  function isOn(date, when, { now, today, tomorrow, weekend }) {
    const between = (first, last) => date.first <= last && date.last >= first;
    if (date.over <= now) return false;
    if (when === "today") return date.first <= today;
    if (when === "tomorrow") return between(tomorrow, tomorrow);
    if (when === "next_week") return date.first <= addDays(today, 6);
    if (when !== "weekend") return true;
    return weekend && date.first <= weekend.last && (date.last >= weekend.first || date.start >= weekend.eve);
  }

  function loadIndex(address) {
    return new Promise((resolve, reject) => {
      const script = Object.assign(document.createElement("script"), { src: address });
      script.onload = () => resolve(window.eventIndex);
      script.onerror = reject;
      document.head.append(script);
    }).then(({ entries, days, categories }) => ({
      days,
      entries: entries.map(([title, place, category, price, status, keys, more, dates]) => {
        const kind = categories[category] ?? "";
        return {
          title, place, category, kind, price, status,
          keys: keys.split("\n"),
          named: ` ${fold(`${title} ${place}`)}`,
          text: ` ${fold(`${title} ${place} ${kind} ${more}`)}`,
          dates: dates.map(([id, first, last, clock, start, over]) => ({ id, first, last, clock, start, over })),
        };
      }),
    }));
  }

  // A word matches from its start, unless its script has no spaces between words.
  const needlesOf = (text) =>
    fold(text).split(" ").filter(Boolean).map((word) => (/[\u0e00-\u0e7f\u2e80-\uffff]/.test(word) ? word : ` ${word}`));

  // Matches in the title or the place come first, then by date, with each series once.
  function find(entries, asked, time) {
    const needles = needlesOf(asked.q);
    const keys = [asked.what, asked.where, asked.free].filter(Boolean);
    const found = new Map();
    for (const entry of entries) {
      if (!needles.every((x) => entry.text.includes(x)) || !keys.every((x) => entry.keys.includes(x))) continue;
      const dates = entry.dates.filter((date) => isOn(date, asked.when, time));
      if (!dates.length) continue;
      const series = [entry.title, entry.place, entry.price, entry.status].join("\n");
      if (!found.has(series)) found.set(series, { entry, dates: [] });
      found.get(series).dates.push(...dates);
    }
    for (const each of found.values()) {
      each.dates.sort((a, b) => a.start - b.start);
      each.rank = 2 * !needles.every((x) => each.entry.named.includes(x)) + (each.dates[0].first < time.today);
    }
    return [...found.values()].sort((a, b) => a.rank - b.rank || a.dates[0].start - b.dates[0].start);
  }

  function cardOf({ entry, dates }, days, results, time) {
    const words = results.dataset;
    const card = one("template", results).content.firstElementChild.cloneNode(true);
    const fill = (selector, text, name) => {
      const element = one(selector, card);
      if (name) element.classList.add(name);
      return text ? Object.assign(element, { textContent: text }) : element.remove();
    };
    const address = (date) => `${root}events/${date.id}.html`;
    const [date, ...others] = dates;
    const hasBegun = date.first < time.today;
    const until = date.last > date.first && words.until.replace("{day}", days[date.last]);
    if (entry.status) card.classList.add(entry.status);
    fill(".at span", hasBegun && until ? until : days[date.first]);
    fill(".at small", !hasBegun && (date.clock || words.all_day));
    fill(".badge", words[entry.status], entry.status);
    fill("h3 a", entry.title).href = address(date);
    fill(".where", entry.place);
    fill(".kind", entry.kind, entry.kind && entry.category);
    fill(".price", entry.price);
    fill(".until", !hasBegun && until);
    const more = fill(".dates", others.length && `${words.also} `);
    const link = (textContent, href) => more.append(Object.assign(document.createElement("a"), { textContent, href }));
    for (const other of others.slice(0, 2)) {
      link((other.first === date.first && other.clock) || days[other.first], address(other));
    }
    if (others.length > 2) link(`+${others.length - 2}`, `${address(date)}#dates`);
    return card;
  }

  function startSearch(form, time) {
    const results = one("#results");
    const [status, list, more] = ["[role=status]", ".cards", ":scope > button"].map((x) => one(x, results));
    const read = () => ({ q: "", ...Object.fromEntries(new FormData(form)) });
    const usual = read();
    let index;
    let shown = RESULTS_AT_ONCE;
    const load = () => (index ??= loadIndex(form.dataset.index).catch(() => (index = undefined)));
    const changes = () => Object.entries(read()).filter(([name, value]) => value.trim() !== (usual[name] ?? ""));

    async function show() {
      const loaded = changes().length ? await load() : undefined;
      const query = new URLSearchParams(changes()).toString();
      results.hidden = !query;
      one("#listing").hidden = Boolean(query);
      history.replaceState(null, "", query ? `?${query}` : location.pathname + location.hash);
      const found = loaded ? find(loaded.entries, read(), time) : [];
      const { found: some, none_found: none, search_failed: failed } = results.dataset;
      status.textContent = !loaded ? failed : found.length ? some.replace("{count}", found.length) : none;
      list.replaceChildren(...found.slice(0, shown).map((each) => cardOf(each, loaded.days, results, time)));
      more.hidden = found.length <= shown;
    }

    const restart = () => ((shown = RESULTS_AT_ONCE), show());
    form.addEventListener("focusin", load);
    form.addEventListener("input", restart);
    form.addEventListener("reset", () => setTimeout(restart));
    form.addEventListener("submit", (event) => (event.preventDefault(), form.elements.q.blur()));
    more.addEventListener("click", () => ((shown += RESULTS_AT_ONCE), show()));
    for (const [name, value] of new URLSearchParams(location.search)) {
      const field = form.elements.namedItem(name);
      if (field) field[field.type === "checkbox" ? "checked" : "value"] = value;
    }
    form.hidden = false;
    if (changes().length) show();
  }

  function startNarrowing(field) {
    const places = all(".places li").map((item) => [item, ` ${fold(item.textContent)}`]);
    field.hidden = false;
    field.addEventListener("input", () => {
      const needles = needlesOf(field.value);
      for (const [item, text] of places) item.hidden = !needles.every((x) => text.includes(x));
    });
  }

  // Only where the calendar file gives no `url`.
  function completeAddresses(section) {
    const { ics, embed } = section.dataset;
    const whole = (path) => new URL(path, location.href).href;
    const webcal = whole(ics).replace(/^https?:/, "webcal:");
    const [app, google] = all(".actions a", section);
    const snippet = one("textarea", section);
    one("input", section).value = whole(ics);
    snippet.value = snippet.value.replace(embed, () => whole(embed));
    app.href = webcal;
    google.href = `https://calendar.google.com/calendar/render?${new URLSearchParams({ cid: webcal })}`;
    app.hidden = google.hidden = !webcal.startsWith("webcal:");
  }

  const scheme = new URLSearchParams(location.search).get("theme");
  if (["light", "dark"].includes(scheme)) document.documentElement.style.colorScheme = scheme;
  const time = stamp && bringUpToDate();
  if (time && one("#search")) startSearch(one("#search"), time);
  if (one("#narrow")) startNarrowing(one("#narrow"));
  all("[data-ics]").forEach(completeAddresses);
  for (const field of all("[readonly]")) field.addEventListener("focus", () => field.select());
  for (const note of all("[data-after]")) {
    if (note.dataset.after <= Date.now() / 1000) Object.assign(note, { hidden: false, textContent: note.dataset.text });
  }
})();
