// The browser's half of base.py. It is joined in front of each widget's own script.

const GONE = "The kernel has restarted. Run the cell again.";

// Returns ask(request): a promise of what `_reply` gives in Python. It fails with a message
// that is fit to show.
function connect(model) {
  const waiting = new Map();
  model.on("msg:custom", ({ id, reply, error }) => {
    const promise = waiting.get(id);
    waiting.delete(id);
    if (error) promise?.reject(new Error(error));
    else promise?.resolve(reply);
  });
  return (request) =>
    new Promise((resolve, reject) => {
      const id = Math.random().toString(36); // two views of one widget hear each other's replies
      waiting.set(id, { resolve, reject });
      try {
        model.send({ id, request });
      } catch {
        reject(new Error(GONE));
      }
    });
}

// JupyterLab runs its own shortcuts unless the focused element opts out.
function keepKeys(root) {
  root.addEventListener("focusin", ({ target }) => (target.dataset.lmSuppressShortcuts = "true"));
}
