"""Keep a page and its server off the network, and note every host that they ask for."""

from urllib.parse import urlsplit

LOCAL = {"127.0.0.1", "localhost", "::1"}
# Python runs sitecustomize.py as it starts, so this covers a server and its kernels.
SITECUSTOMIZE = """
import sys

def guard(event, args):
    if event == "socket.getaddrinfo":
        host = args[0]
    elif event == "socket.connect" and isinstance(args[1], tuple):
        host = args[1][0]
    else:
        return
    with open({log!r}, "a") as log:
        print(host, file=log)
    if host not in {local!r}:
        raise OSError("The test allows no network.")

sys.addaudithook(guard)
"""


def guard_page(page):
    """Block the page's requests to other hosts. The list that is returned fills with them."""
    blocked = []

    def block(route):
        blocked.append(route.request.url)
        route.abort()

    page.route(lambda url: urlsplit(url).hostname not in {*LOCAL, None}, block)
    return blocked


def guard_python(folder, monkeypatch):
    """Do the same for every Python that starts from now on. Returns the file of hosts."""
    log = folder / "hosts.txt"
    (folder / "sitecustomize.py").write_text(SITECUSTOMIZE.format(log=str(log), local=LOCAL))
    monkeypatch.setenv("PYTHONPATH", str(folder))
    return log
