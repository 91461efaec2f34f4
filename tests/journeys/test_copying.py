from playwright.sync_api import expect

# What a phone on the LAN is left with, over plain HTTP.
NO_CLIPBOARD = "delete Navigator.prototype.clipboard"


def pasted(page):
    page.evaluate("document.body.append(Object.assign(document.createElement('textarea'), {id: 'pad'}))")
    page.locator("#pad").press("Control+V")
    return page.locator("#pad").input_value()


def test_a_token_is_copied_with_or_without_the_clipboard_api(site, open_page):
    page = open_page("/accounts/tokens/", user=site.sign_up().username)
    for script in ("", NO_CLIPBOARD):
        page.locator("main [name=label]").fill(f"laptop {len(script)}")
        with page.expect_navigation():
            page.locator("main [name=label]").press("Enter")
        page.evaluate(script)
        button = page.get_by_role("button", name="Copy")
        button.click()

        expect(page.locator(".toast")).to_have_text("Copied.")
        expect(button).to_be_focused()
        assert pasted(page) == page.locator("#secret").text_content()


def test_an_invitation_that_the_browser_will_not_copy_is_left_selected(site, open_page):
    player = site.sign_up()
    table = player.post("tables/", json={"variant": "standard", "players": 3, "private": True}).json()
    page = open_page(f"/tables/{table['id']}/", user=player.username, phone=True)
    page.evaluate(f"{NO_CLIPBOARD}; document.execCommand = () => false")
    for _ in range(2):
        page.get_by_role("button", name="Copy").click()

    expect(page.get_by_label("Text to copy")).to_be_focused()
    page.keyboard.press("Control+C")
    assert pasted(page) == page.locator("#invitation").input_value()
