import os
import shutil

import pytest
from playwright.sync_api import sync_playwright

from autograder.authoring.freeze import freeze


@pytest.fixture(scope="module")
def browser():
    names = ("chromium", "chromium-browser", "google-chrome")
    executable = next(filter(None, map(shutil.which, names)), None)
    if executable is None:
        give_up = pytest.fail if "CI" in os.environ else pytest.skip
        give_up("These tests need Chromium on PATH.")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=executable)


@pytest.fixture(scope="session")
def small(course):
    """One question, worth 10 points."""
    return freeze(course.with_only("stopping_threshold"))
