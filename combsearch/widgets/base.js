// The browser's half of base.py. It is joined in front of each widget's own script.

const GONE = "The kernel has restarted. Run the cell again.";

// Returns ask(request): a promise of what `_reply` gives in Python. It fails with a message
// that is fit to show. If the kernel goes, a notice appears at the top of `element`.
function connect(model, element) {
  const waiting = new Map();
  let isGone = false;
  const receive = ({ id, reply, error }) => {
    const promise = waiting.get(id);
    waiting.delete(id);
    if (error) promise?.reject(new Error(error));
    else promise?.resolve(reply);
  };
  const listening = model.widget_manager
    .get_model(model.get("_mailbox_id"))
    .then((mailbox) => mailbox.on("msg:custom", receive));
  model.on("comm_live_update", () => {
    if (isGone) return;
    isGone = true;
    for (const { reject } of waiting.values()) reject(new Error(GONE));
    const notice = { className: "cs cs-gone", role: "alert", textContent: GONE };
    element?.prepend(Object.assign(document.createElement("div"), notice));
  });
  return (request) =>
    new Promise((resolve, reject) => {
      if (isGone) return reject(new Error(GONE));
      const id = Math.random().toString(36); // two views of one widget hear each other's replies
      waiting.set(id, { resolve, reject });
      listening.then(() => model.send({ id, request })).catch(reject);
    });
}

// JupyterLab runs its own shortcuts unless the focused element opts out.
function keepKeys(root) {
  root.addEventListener("focusin", ({ target }) => (target.dataset.lmSuppressShortcuts = "true"));
}
