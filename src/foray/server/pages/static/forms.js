// Small helps for forms. The server checks everything again, so no rule rests on them.
const DOUBLE_CLICK_MS = 1000;
const sent = new WeakMap();

document.addEventListener("submit", (event) => {
  const form = event.target;
  const isRepeat = event.timeStamp - (sent.get(form) ?? -Infinity) < DOUBLE_CLICK_MS;
  if (isRepeat || (form.dataset.confirm && !confirm(form.dataset.confirm))) event.preventDefault();
  else sent.set(form, event.timeStamp);
});

for (const input of document.querySelectorAll("[data-most-mib]")) {
  input.onchange = () => {
    const isTooLarge = input.files[0]?.size > input.dataset.mostMib * 2 ** 20;
    input.setCustomValidity(isTooLarge ? `The file is larger than the limit of ${input.dataset.mostMib} MiB.` : "");
    if (isTooLarge) input.reportValidity();
  };
}

for (const button of document.querySelectorAll("[data-copy]")) {
  button.onclick = () => {
    getSelection().selectAllChildren(document.getElementById(button.dataset.copy));
    // The newer clipboard interface is missing from pages that come over plain HTTP.
    if (document.execCommand("copy")) button.textContent = "Copied";
  };
}

for (const button of document.querySelectorAll("[data-back]")) {
  button.hidden = history.length < 2;
  button.onclick = () => history.back();
}
