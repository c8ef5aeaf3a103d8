"""A TA turns a suggested fix into a mark, in a real browser."""

from playwright.sync_api import expect

from autograder.classroom.grade_class import grade_class

TYPO = """\
def stopping_threshold(epsilon, gamma):
    if epsilon <= 0 or not 0 <= gamma < 1:
        raise ValueError("<img src=x onerror='window.ran = 1'>")
    return epsilom * (1 - gamma) / gamma if gamma else float("inf")
"""


def test_one_key_gives_the_fixed_score_less_a_deduction(small, browser, tmp_path):
    for name, code in {"ada": TYPO, "bo": TYPO.replace("epsilom", "epsilon")}.items():
        (tmp_path / "class" / name).mkdir(parents=True)
        (tmp_path / "class" / name / "planning.py").write_text(code)

    def grade(**options):
        return grade_class(tmp_path / "class", tmp_path / "out", small, jobs=1, **options).students

    ada, bo = grade(suggest_fixes=True)
    assert (ada.score < 8.5, bo.score, bo.fixes) == (True, 10, None)

    page = browser.new_context().new_page()
    page.goto((tmp_path / "out/report.html").as_uri())
    page.locator("#fixable").get_by_role("button", name="ada").click()
    expect(page.locator("#fixes ins")).to_contain_text("return epsilon * (1 - gamma)")
    page.get_by_label("Points to take off").fill("1.5")
    page.keyboard.press("Enter")
    page.keyboard.press("f")
    expect(page.locator("#settle [name=stopping_threshold]")).to_have_value("8.5")
    page.get_by_label("Points to take off").fill("3")
    page.keyboard.press("Enter")
    page.keyboard.press("f")  # It has a mark now, which the key leaves alone.
    expect(page.locator("#settle [name=stopping_threshold]")).to_have_value("8.5")
    assert page.evaluate("window.ran") is None

    page.locator("dialog[open] .save input").fill("mine")
    with page.expect_download() as download:
        page.keyboard.press("Control+s")
    download.value.save_as(file := tmp_path / "mine.csv")
    ada, bo = grade(adjustments=[file])
    assert (ada.score, bo.score) == (8.5, 10)
    assert ada.questions[0].comment == "Marked as if a small slip were fixed, less 1.5 points."
