"""The replay page, in Chromium."""

import shutil

import pytest

from weiss_client import replays
from weiss_client.replays.words import scenes

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def browser():
    from selenium import webdriver

    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium") or pytest.fail("install chromium and chromium-driver")
    offline = ["--disable-background-networking", "--host-resolver-rules=MAP * ~NOTFOUND"]
    for flag in ("--headless", "--no-sandbox", "--window-size=1400,1000", *offline):
        options.add_argument(flag)
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    with webdriver.Chrome(options, webdriver.ChromeService(shutil.which("chromedriver"))) as driver:
        yield driver


def test_the_page(browser, odd_game, odd_name, tmp_path):
    from selenium.webdriver import ActionChains, Keys
    from selenium.webdriver.support.select import Select

    def find(selector):
        return browser.find_element("css selector", selector)

    def texts(selector):
        return [
            element.get_property("textContent") for element in browser.find_elements("css selector", selector)
        ]

    replay = replays.load(odd_game()[0])
    all_scenes, name = list(scenes(replay)), odd_name.replace("\x1b", "\ufffd")
    (page := tmp_path / "game.html").write_text(replays.to_html(replay))
    browser.get(page.as_uri())
    assert (
        find("#heading").text == "Turn 3, seat 0's main phase"
        and find("#count").text == f"1 / {len(all_scenes)}"
    )
    assert texts("#near .slot .card span") == [name] and not find("#text").is_displayed()
    ActionChains(browser).move_to_element(find("#near .slot .card")).perform()
    assert find("#text").is_displayed() and texts("#text p")[::2] == [
        name,
        "[CONT] This card cannot side attack.",
    ]

    assert texts("#far .hand .card") == ["Tamsin, the Last Mile"] * 2
    Select(find("#viewpoint")).select_by_visible_text("Seat 0")
    assert texts("#far .hand .card") == ["", ""] and texts("#near .stock .card") == [""]
    Select(find("#viewpoint")).select_by_visible_text("Seat 1")
    assert texts("#near .hand .card") == ["Tamsin, the Last Mile"] * 2 and texts("#far .hand .card") == [""]

    Select(find("#viewpoint")).select_by_visible_text("All cards")
    find("#next").click()
    find("#next").send_keys(Keys.ARROW_RIGHT)
    assert find("#count").text.startswith("3 / ") and texts("#log .now") == [
        "\n".join(all_scenes[2].log).replace("【", "[").replace("】", "]")
    ]
    find("#slider").send_keys(Keys.END)
    assert all_scenes[-1].log[-1] in find("#log .now").text and name in "".join(texts("#log li"))
    assert texts("#near .level b") == [f"level {len(all_scenes[-1].sides[0].level)}"]
    assert not texts("img") and browser.title == "Weiss Schwarz replay" and browser.get_log("browser") == []


def test_turns_links_and_the_analysis(browser, server, record, tmp_path):
    from selenium.webdriver import ActionChains
    from selenium.webdriver.support.select import Select

    def find(selector):
        return browser.find_element("css selector", selector)

    replay = replays.load(record(policy="random")[0])
    analysis = replays.analyse(replay, 1, policy="search:400", server=server)
    (page := tmp_path / "game.html").write_text(replays.to_html(replay, analysis))
    browser.get(page.as_uri())
    Select(find("#turn")).select_by_visible_text("5")
    assert find("#heading").text.startswith("Turn 5,")
    for key, turn in ("]6", "]7", "[6"):
        find("#next").send_keys(key)
        assert (
            find("#heading").text.startswith(f"Turn {turn},") and find("#turn").get_property("value") == turn
        )

    worst = analysis.mistakes[0]
    assert len(browser.find_elements("css selector", "#graph circle")) == len(analysis.mistakes)
    find("button.option").click()
    assert (
        worst.played.label in find(".option.mistake").text
        and f"{worst.best.chance:.1%}" in find(".option.best").text
    )
    assert find("#link").get_attribute("href").endswith(f"#moment={worst.decision}")
    ActionChains(browser).click(find("#graph circle")).perform()
    first = min(analysis.mistakes, key=lambda moment: moment.decision)
    assert find("#link").get_attribute("href").endswith(f"#moment={first.decision}")

    Select(find("#viewpoint")).select_by_visible_text("Seat 1")
    find("#slider").send_keys("]]]")
    link, table = find("#link").get_attribute("href"), find("#table").text
    browser.get("about:blank")
    browser.get(link)
    assert find("#table").text == table and find("#viewpoint").get_property("value") == "Seat 1"
    clipped = "return [...document.querySelectorAll('.card, .card *')]"
    clipped += ".filter((card) => card.scrollWidth > card.clientWidth + 1).length"
    assert browser.execute_script(clipped) == 0
    Select(find("#viewpoint")).select_by_visible_text("Seat 0")
    assert not find("#graph").is_displayed() and browser.get_log("browser") == []
