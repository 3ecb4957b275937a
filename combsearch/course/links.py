"""Links that open each notebook on Binder, from the address of a public copy of the project."""

import re
from urllib.parse import quote, unquote

from combsearch.course.files import COURSE, course_files, read_notebooks, title

BINDER = "https://mybinder.org"
ADDRESS = re.compile(
    r"""(?: (?:git\+)? (?P<scheme>https?|ssh|git) :// )?
        (?: [^/]+ @ )?                                   # a user, and perhaps a token: dropped
        (?: (?:www\.)? (?P<host>[\w-]+ (?:\.[\w-]+)+)
            (?(scheme) (?P<port>:\d+)? ) [:/] /? )?
        (?P<path>[^?#@\s]+) (?: @ (?P<ref>[^?#\s]+) )?   # pip writes the branch after an @
        (?: [?#] \S* )?""",
    re.VERBOSE | re.IGNORECASE,
)
# A page about one branch, tag or commit. A branch's name may hold slashes, so it is taken to
# run up to one of the project's folders or, in a `blob` page, up to the file's name.
PAGE = re.compile(
    r"(tree|blob|commits?|tags|releases/tag|releases(?!/latest))/(?P<ref>.+?)"
    r"(/(notebooks|docs|binder|combsearch|tests)(/.*)?|/[^/]+\.(md|toml)|/LICENSE)?"
)


def binder_spec(address: str, ref: str | None = None) -> str:
    """Binder's name for a repository at a branch, tag or commit.

    >>> binder_spec("git@github.com:OWNER/REPO.git", "v1.0")
    'gh/OWNER/REPO/v1.0'
    """
    refusal = "That is not the address of a repository. Give one like https://github.com/OWNER/REPO"
    if not (found := ADDRESS.fullmatch(address.strip())):
        raise ValueError(refusal)
    host, path = (found["host"] or "github.com").lower(), found["path"].rstrip("/")
    if host == "github.com":
        repo, page = "/".join(path.split("/")[:2]), "/".join(path.split("/")[2:])
    else:  # GitLab's groups nest, so a dash marks where the repository's name ends
        repo, _, page = path.partition("/-/")
    repo = repo.removesuffix(".git")
    is_name = re.fullmatch(r"\w[\w.-]*(/[\w.-]+)+", repo, re.ASCII)
    if not is_name or (not found["host"] and (page or found["scheme"])):
        raise ValueError(refusal)
    in_page = PAGE.fullmatch(page)
    ref = ref or unquote(found["ref"] or (in_page["ref"] if in_page else "HEAD"))
    if host == "github.com":
        where = f"gh/{repo}"
    elif host == "gitlab.com":
        where = f"gl/{quote(repo, safe='')}"
    else:  # such as a university's own GitLab
        scheme = "http" if found["scheme"] == "http" else "https"
        port = found["port"] if found["port"] and found["scheme"] != "ssh" else ""
        where = "git/" + quote(f"{scheme}://{host}{port}/{repo}.git", safe="")
    return f"{where}/{quote(ref, safe='')}"


def binder_links(address: str, ref: str | None = None) -> str:
    """For each notebook: its title, its link, and a badge in Markdown."""
    spec = binder_spec(address, ref)
    entries = []
    for name, notebook in read_notebooks(course_files(COURSE)).items():
        label = title(name, notebook)
        url = f"{BINDER}/v2/{spec}?urlpath=lab/tree/notebooks/{quote(name)}.ipynb"
        entries.append(f"{label}\n{url}\n[![{label} on Binder]({BINDER}/badge_logo.svg)]({url})")
    return "\n\n".join(entries)
