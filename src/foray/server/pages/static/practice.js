// Waiting for a practice match, and showing it in the page's stage.
const POLL_MS = 400;
const element = (id) => document.getElementById(id);

/** The server's JSON answer. An error has a message for the reader. */
export async function ask(address, options = {}) {
  const response = await fetch(address, { headers: { Accept: "application/json" }, ...options }).catch(() => null);
  const answer = await response?.json().catch(() => null);
  if (response?.ok && answer) return answer;
  throw new Error(answer?.error ?? "The server did not answer. Try again in a moment.");
}

export async function watch(progress) {
  const [outcome, error, printed, viewer] = ["outcome", "error", "printed", "viewer"].map(element);
  error.hidden = printed.hidden = viewer.hidden = true;
  outcome.replaceChildren(Object.assign(document.createElement("span"), { className: "spinner" }), "The match is being played.");
  try {
    while (progress.is_waiting) {
      await new Promise((done) => setTimeout(done, POLL_MS));
      progress = await ask(progress.url);
    }
  } catch (failure) {
    outcome.textContent = failure.message;
    return;
  }
  outcome.textContent = progress.outcome;
  Object.assign(error, { textContent: progress.error, hidden: !progress.error });
  Object.assign(printed, { textContent: progress.prints, hidden: !progress.prints });
  if (!progress.viewer) return;
  outcome.append(" ", Object.assign(document.createElement("a"), { href: progress.viewer, target: "_blank", textContent: "Open it in a tab of its own" }));
  // A new frame adds no step to the Back button's history, as a new address in the old one would.
  const frame = Object.assign(viewer.cloneNode(), { src: progress.viewer, hidden: false });
  // The page has a header of its own.
  frame.onload = () => frame.contentDocument?.querySelector("header")?.style.setProperty("display", "none");
  viewer.replaceWith(frame);
}
