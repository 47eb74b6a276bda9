"""Walks the main paths in Firefox and WebKit, and leaves screenshots in `build/screenshots`."""


def run(folder, given):
    # `make test` imports every part, and does not install Selenium.
    from tests.other_browsers.walk import walk_in_each

    return walk_in_each(folder, given.only)
