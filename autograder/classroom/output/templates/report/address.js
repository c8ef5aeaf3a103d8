// Each view has an address, such as #student=ada, so that reload and Back work.

const views = [];

// `draw` is given the address's parameters, and says whether they name something.
function addView(parameter, dialog, draw) {
  views.push({ parameter, dialog, draw });
  dialog.oncancel = (event) => {
    event.preventDefault();
    leaveView();
  };
  // A browser may close it without asking, as after a second Escape.
  dialog.onclose = () => !dialog.open && address().has(parameter) && leaveView();
}

const address = () => new URLSearchParams(location.hash.slice(1));

// Moving within one view adds nothing to the history, so that Back leaves it in one step.
function goTo(parameters) {
  const url = `#${new URLSearchParams(parameters)}`;
  if (address().has(Object.keys(parameters)[0])) history.replaceState(history.state, "", url);
  else history.pushState({ cameFromReport: true }, "", url);
  followAddress();
}

function leaveView() {
  if (history.state?.cameFromReport) return history.back();
  history.replaceState(null, "", "#");
  followAddress();
}

function followAddress() {
  for (const { parameter, dialog } of views) if (!address().has(parameter)) dialog.close();
  for (const { parameter, dialog, draw } of views) {
    if (!address().has(parameter)) continue;
    if (!dialog.open) dialog.showModal();
    if (!draw(address())) leaveView();
  }
}

addEventListener("popstate", followAddress);
