import os

import pytest

from tests.browser.lab import CHROMIUM, Lab, chromium, serve


@pytest.fixture(scope="session")
def browser():
    if not CHROMIUM:
        if os.environ.get("CI"):
            pytest.fail("Chromium is not on PATH, and CI must run the browser tests.")
        pytest.skip("Chromium is not on PATH, so the browser tests did not run.")
    with chromium() as browser:
        yield browser


@pytest.fixture(scope="session")
def server(browser, tmp_path_factory):
    folder = tmp_path_factory.mktemp("lab")
    with serve(folder) as url:
        yield url, folder


@pytest.fixture
def lab(browser, server):
    """A tab of JupyterLab. An error in the page or in the kernel fails the test."""
    tab = Lab(browser, *server)
    yield tab
    errors = tab.errors + tab.kernel_errors()
    tab.close()
    assert errors == []
