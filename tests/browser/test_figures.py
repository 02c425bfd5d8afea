"""Drives each interactive figure in a real JupyterLab. Expected values come from SciPy, scikit-learn and the book."""

import re

import numpy as np
import pytest
from nbconvert import HTMLExporter
from playwright.sync_api import expect
from scipy.special import expit
from scipy.stats import entropy
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss, mutual_info_score

import melon
from browser_page import save_screenshot
from figure_examples import X, y
from figure_notebook import CELL_NAMES, click_menu, create_notebook, get_figure, open_notebook, run_all_cells

pytestmark = [pytest.mark.browser, pytest.mark.xdist_group("figures")]
LIST_IMAGE_WIDTHS = "images => Promise.all(images.map(image => image.decode().then(() => image.naturalWidth)))"


@pytest.fixture(scope="module")
def opened_notebook(tmp_path_factory):
    """The page after Run All, and what it showed before."""
    with open_notebook(tmp_path_factory.mktemp("figures")) as page:
        outputs = page.locator(".jp-OutputArea-output")
        expect(outputs).to_have_count(len(CELL_NAMES))
        untrusted_view = {
            "image_widths": outputs.locator("img").evaluate_all(LIST_IMAGE_WIDTHS),
            "texts": {text.strip() for text in outputs.all_inner_texts()},
        }
        save_screenshot(page, "figure-untrusted")
        # Without transitions, a position can be read as soon as the state changes.
        page.emulate_media(reduced_motion="reduce")
        run_all_cells(page)
        yield page, untrusted_view


@pytest.fixture
def page(opened_notebook):
    return opened_notebook[0]


def get_caption(figure):
    return figure.locator("figcaption").inner_text()


def get_shape(figure, key):
    return figure.locator(f'[data-key="{key}"]')


def get_center(locator):
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def get_melon_centers(figure):
    """By melon number."""
    script = """shapes => shapes.map(shape => {
        const { x, y, width, height } = shape.firstChild.getBoundingClientRect();
        return [shape.dataset.key, x + width / 2, y + height / 2];
    })"""
    shapes = figure.locator('[data-key^="melon-"]').evaluate_all(script)
    return {int(key.removeprefix("melon-")): (center_x, center_y) for key, center_x, center_y in shapes}


def list_row_groups(figure):
    """The melons of a row, grouped wherever the spacing is wider than a melon's own."""
    xs = sorted((center[0], number) for number, center in get_melon_centers(figure).items())
    gaps = np.diff([x for x, _ in xs])
    melon_width = get_shape(figure, "melon-1").bounding_box()["width"]
    groups = np.split([number for _, number in xs], np.flatnonzero(gaps > 1.55 * melon_width) + 1)
    return [set(group.tolist()) for group in groups]


def click_button(figure, name):
    figure.get_by_role("button", name=name, exact=True).click()


def press_keys(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def compute_gain(x):
    return mutual_info_score(x, y) / np.log(2)


def test_an_untrusted_notebook_shows_static_pictures(opened_notebook):
    assert opened_notebook[1] == {
        "image_widths": [780] * len(CELL_NAMES),
        "texts": {"这是静态图。在 JupyterLab 里重新运行这一格，就可以动手操作。"},
    }


def test_entropy_follows_the_basket_and_a_second_copy_does_not(page):
    second_copy = page.locator(".melon-figure figure").last
    second_caption = get_caption(second_copy)
    figure = get_figure(page, "entropy")
    figure.locator("figcaption").click()
    press_keys(page, "Home")
    for good_count in range(18):
        expected = entropy([good_count, 17 - good_count], base=2)
        assert f"{good_count} 好 {17 - good_count} 坏，信息熵是 {expected:.3f}" in get_caption(figure)
        assert figure.locator('[data-key^="melon-"] rect[fill="#009E73"]').count() == good_count
        press_keys(page, "ArrowRight")
    page.mouse.click(get_center(figure.locator("svg text", has_text=re.compile("^5$")))[0], get_center(figure)[1])
    assert get_caption(figure).startswith("5 好 12 坏")
    assert get_caption(second_copy) == second_caption
    save_screenshot(figure, "figure-01")


def test_melons_move_into_the_subsets_of_the_selected_attribute(page):
    figure = get_figure(page, "gain")
    assert list_row_groups(figure) == [set(range(1, 18))]
    for name in X:
        click_button(figure, name)
        subsets = [labels for _, labels in y.groupby(X[name], sort=False)]
        assert list_row_groups(figure) == [set(labels.index + 1) for labels in subsets]
        entropies = "、".join(f"{entropy(labels.value_counts(), base=2):.3f}" for labels in subsets)
        assert f"{entropies}；信息增益是 {compute_gain(X[name]):.3f}" in get_caption(figure)
    get_shape(figure, "rank-0").click()
    assert get_caption(figure).startswith("按纹理")
    save_screenshot(figure, "figure-01-gain")


def test_melons_move_gradually_unless_motion_is_reduced(page):
    figure = get_figure(page, "gain")
    list_transitions = """(button, melon) => {
        getComputedStyle(melon).transform;
        button.click();
        return melon.getAnimations().map(animation => animation.transitionProperty);
    }"""
    for preference, name, expected in (("no-preference", "色泽", ["transform"]), ("reduce", "触感", [])):
        figure.evaluate("figure => figure.getAnimations({subtree: true}).forEach(animation => animation.finish())")
        page.emulate_media(reduced_motion=preference)
        button = figure.get_by_role("button", name=name)
        assert button.evaluate(list_transitions, get_shape(figure, "melon-17").element_handle()) == expected


def test_the_criteria_score_the_random_partition_that_is_shown(page):
    figure = get_figure(page, "criteria")
    for option, value_count in (("第 1 次", 2), ("第 2 次", 17), ("第 2 次", 5), ("第 1 次", 12)):
        click_button(figure, option)
        figure.get_by_role("slider").fill(str(value_count - 1))
        groups = list_row_groups(figure)
        assert len(groups) == value_count
        x = [next(index for index, group in enumerate(groups) if number in group) for number in range(1, 18)]
        gini_index = sum(len(s) / 17 * (1 - (s.value_counts(normalize=True) ** 2).sum()) for _, s in y.groupby(x))
        expected = {
            "信息增益": compute_gain(x),
            "增益率": compute_gain(x) / entropy(np.bincount(x), base=2),
            "基尼指数": gini_index,
        }
        assert {name: get_shape(figure, name).text_content() for name in expected} == {
            name: f"{value:.3f}" for name, value in expected.items()
        }
        if value_count == 17:
            assert get_caption(figure).endswith("按信息增益、基尼指数，它胜过了纹理。")
    save_screenshot(figure, "figure-02")


def test_the_recursion_visits_the_nodes_of_figure_4_4_in_order(page):
    figure = get_figure(page, "recursion")
    # The caption's start, its stopping case, the stack's depth, and the melons of the call.
    expected_steps = [
        ("根结点", "返回 0", 1, set(range(1, 18))),
        ("纹理 = 清晰", "返回 0", 2, {1, 2, 3, 4, 5, 6, 8, 10, 15}),
        ("根蒂 = 蜷缩", "返回 1", 3, {1, 2, 3, 4, 5}),
        ("根蒂 = 稍蜷", "返回 0", 3, {6, 8, 15}),
        ("色泽 = 青绿", "返回 1", 4, {6}),
        ("色泽 = 乌黑", "返回 0", 4, {8, 15}),
        ("触感 = 硬滑", "返回 1", 5, {8}),
        ("触感 = 软粘", "返回 1", 5, {15}),
        ("触感的 2 个分支", "返回给上一层", 4, {8, 15}),
        ("色泽 = 浅白", "情形 3", 3, set()),
    ]
    for index, (start, outcome, stack_depth, numbers) in enumerate(expected_steps):
        click_button(figure, "下一步")
        assert get_caption(figure).startswith(start) and outcome in get_caption(figure)
        assert figure.locator('[data-key^="call-"]').count() == stack_depth
        assert set(map(int, figure.locator('[data-key^="melon-"][opacity="1"]').all_text_contents())) == numbers
        if index == 6:
            save_screenshot(figure, "figure-03")
    press_keys(page, "End")
    assert "9 个叶结点，深度是 4" in get_caption(figure)
    assert figure.locator('[data-key^="call-"]').count() == 0


def test_pruning_node_by_node_gives_the_books_accuracies(page):
    figure = get_figure(page, "pruning")

    def get_state():
        correct_numbers = figure.locator('[data-key^="melon-"]', has_text="✓").all_text_contents()
        accuracies = [get_shape(figure, name).text_content() for name in ("验证集精度", "训练集精度")]
        return *accuracies, {int(text.rstrip("✓")) for text in correct_numbers}

    assert get_state() == ("42.9%", "100.0%", {4, 11, 12})
    click_button(figure, "剪掉 ⑥ 纹理")
    assert get_state() == ("57.1%", "90.0%", {4, 8, 11, 12})
    click_button(figure, "剪掉 ⑤ 色泽")
    assert get_state() == ("57.1%", "90.0%", {4, 8, 11, 12}) and "⑥" not in get_caption(figure)
    # Enter restores ⑤, below which ⑥ is still pruned. Two nodes before it in pre-order is ②.
    press_keys(page, "Enter", "ArrowLeft", "ArrowLeft", "Space")
    assert get_state() == ("71.4%", "80.0%", {4, 5, 8, 11, 12})
    assert get_caption(figure) == "剪掉 ② 色泽、⑥ 纹理：7 个验证瓜判对 5 个，比未剪枝多 2 个。"
    save_screenshot(figure, "figure-04")
    click_button(figure, "剪掉 ① 脐部")
    assert get_state() == ("42.9%", "50.0%", {4, 5, 8})


def test_dragging_the_threshold_changes_the_gain(page):
    figure = get_figure(page, "threshold")
    table = melon.table("3.0a")
    for name, neighbours in (("含糖率", [(17, 7), (14, 8)]), ("密度", [(4, 3), (8, 7), (15, 6)])):
        click_button(figure, name)
        centers = get_melon_centers(figure)
        page.mouse.move(*get_center(get_shape(figure, "threshold")))
        page.mouse.down()
        for left, right in neighbours:
            page.mouse.move((centers[left][0] + centers[right][0]) / 2, centers[left][1], steps=3)
            threshold = table[name][[left, right]].mean()
            is_left = table[name] <= threshold
            assert get_caption(figure).startswith(f"{name} ≤ {threshold:.6g}：左侧 {is_left.sum()} 个瓜")
            assert get_shape(figure, "gain").text_content() == f"{compute_gain(is_left):.3f}"
            right_entropy = entropy(table["好瓜"][~is_left].value_counts(), base=2)
            assert get_shape(figure, "right-summary").text_content().endswith(f"{right_entropy:.3f}")
            assert centers[left][0] < get_center(get_shape(figure, "threshold"))[0] < centers[right][0]
        page.mouse.up()
    page.mouse.move(*centers[2])
    assert get_caption(figure).endswith("信息增益是 0.262，没有比它更大的了。")
    save_screenshot(figure, "figure-05")


def test_a_melon_with_a_missing_value_is_divided_in_proportion(page):
    figure = get_figure(page, "weights")
    pieces = figure.locator('[data-key^="piece-"]')
    for number, expected_weights in ((1, [1]), (10, [7 / 15, 5 / 15, 3 / 15]), (8, [7 / 15, 5 / 15, 3 / 15])):
        click_button(figure, str(number))
        press_keys(page, "Home")
        whole_area = pieces.first.locator("rect").evaluate("rect => rect.getBoundingClientRect().width") ** 2
        for key in ("ArrowRight", "End"):
            press_keys(page, key)
            assert pieces.all_text_contents() == [f"{number}{weight:.3f}" for weight in expected_weights]
        widths = pieces.locator("rect").evaluate_all("rects => rects.map(rect => rect.getBoundingClientRect().width)")
        assert np.square(widths) / whole_area == pytest.approx(expected_weights, abs=0.02)
        assert f"最终落在 {len(expected_weights)} 个叶结点里" in get_caption(figure)
    save_screenshot(figure, "figure-06")


def test_both_optimizers_approach_scikit_learns_boundary(page):
    figure = get_figure(page, "descent")
    design, targets = np.column_stack([melon.load("3.0a")[0], np.ones(17)]), (y == "是").to_numpy()
    optimum = LogisticRegression(C=1e4, fit_intercept=False, tol=1e-10).fit(design, targets).coef_[0]

    def get_beta():
        return [float(value) for value in re.search(r"β = \((.*)\)", get_caption(figure))[1].split(",")]

    click_button(figure, "梯度下降")
    press_keys(page, "ArrowRight")
    assert get_beta() == pytest.approx(0.3 * design.T @ (targets - 0.5), abs=0.001)
    press_keys(page, "End")
    assert 0.01 < np.abs(get_beta() - optimum).max() < 1
    press_keys(page, "ArrowUp")
    assert get_caption(figure).startswith("牛顿法第 6 步") and get_beta() == pytest.approx(optimum, abs=0.002)
    loss = log_loss(targets, expit(design @ optimum), normalize=False) + 1e-4 / 2 * optimum @ optimum
    assert get_shape(figure, "loss").text_content() == f"{loss:.3f}"
    assert f"分错 {((design @ optimum > 0) != targets).sum()} 个瓜" in get_caption(figure)
    # Each melon is drawn on the side of the line that the model predicts.
    sides = figure.locator("svg").first.evaluate("""svg => {
        const line = svg.querySelector('[data-key="boundary"] rect:last-child');
        return [...svg.querySelectorAll('[data-key^="melon-"]')].map(melon =>
            new DOMPoint().matrixTransform(line.getScreenCTM().inverse().multiply(melon.getScreenCTM())).x
                > line.x.baseVal.value + 1);
    }""")
    assert sides == (design @ optimum > 0).tolist()
    save_screenshot(figure, "figure-07")


def test_arrow_keys_stay_in_the_figure_and_other_shortcuts_reach_jupyterlab(page):
    figure = get_figure(page, "criteria")
    click_button(figure, "第 1 次")
    press_keys(page, "ArrowDown")
    expect(figure.get_by_role("button", name="第 2 次", pressed=True)).to_be_focused()
    press_keys(page, "ArrowUp")
    figure.locator("figcaption").click()
    active_source = page.locator(".jp-Cell.jp-mod-active .cm-content")
    for key, option in (("ArrowDown", "第 2 次"), ("ArrowDown", "第 2 次"), ("ArrowUp", "第 1 次")):
        press_keys(page, key)
        assert figure.get_by_role("button", pressed=True).inner_text() == option
        assert "criteria" in active_source.inner_text()
    with page.expect_response(lambda response: response.request.method == "PUT" and "ipynb" in response.url):
        press_keys(page, "Control+s")


def test_text_is_light_on_dark_in_the_dark_theme(page):
    click_menu(page, "Settings", "Theme", "JupyterLab Dark")
    expect(page.locator("body")).to_have_attribute("data-jp-theme-light", "false")
    page.wait_for_selector("#jupyterlab-splash", state="detached")
    figure = get_figure(page, "gain")
    text_color = figure.locator("svg text").first.evaluate("text => getComputedStyle(text).fill")
    background = figure.evaluate("figure => getComputedStyle(figure).backgroundColor")
    assert int(re.search(r"\d+", text_color)[0]) > 200 and int(re.search(r"\d+", background)[0]) < 40
    save_screenshot(page, "figure-dark")


def test_a_saved_notebook_reopens_with_players(page):
    with page.expect_response(lambda response: response.request.method == "PUT" and "ipynb" in response.url):
        click_menu(page, "File", "Save Notebook")
    page.reload()
    expect(page.locator(".melon-figure")).to_have_count(len(CELL_NAMES))


@pytest.mark.parametrize("has_javascript", [False, True])
def test_an_exported_page_has_players_or_without_javascript_pictures(page, tmp_path, has_javascript):
    path = tmp_path / "figures.html"
    path.write_text(HTMLExporter().from_notebook_node(create_notebook())[0], encoding="utf-8")
    with page.context.browser.new_page(java_script_enabled=has_javascript) as exported_page:
        exported_page.goto(path.as_uri())
        expect(exported_page.locator(".melon-figure")).to_have_count(len(CELL_NAMES) * has_javascript)
        widths = [image.bounding_box()["width"] for image in exported_page.locator("img").all()]
        assert widths == ([] if has_javascript else [780] * len(CELL_NAMES))
        if not has_javascript:
            save_screenshot(exported_page, "figure-exported")
