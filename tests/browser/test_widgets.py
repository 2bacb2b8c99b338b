"""The bench and the slider panels in JupyterLab, talking to a real kernel."""

import re

import numpy as np
import pytest
from playwright.sync_api import expect

import pendulum_lab as pl

from .lab import PROJECTOR, drag_bob


def value_of(lab, expression):
    output = lab.run_cell(f"print('=', {expression})")
    expect(output).to_contain_text("=")
    return output.inner_text().partition("=")[2].strip()


def test_drag_release_time_a_period_and_take_the_run_back_to_python(lab):
    bench = lab.run_cell("bench = pl.bench(pl.Pendulum(0.8))\nbench").locator(".pl-bench")
    drag_bob(bench, 100)
    period = pl.period(pl.Pendulum(0.8), np.radians(100))
    expect(bench.locator(".pl-timer")).to_have_text(f"Period: {period:.4f} s")
    bench.get_by_role("button", name="Pause").click()
    expect(bench.get_by_role("button", name="Play")).to_be_visible()
    lab.run_cell(
        "run = bench.motion\n"
        "exact = pl.elliptic_motion(run.model, np.radians(100), 0, run.time[-1], run.time.size)"
    )
    assert float(value_of(lab, "run.time[-1]")) > period
    assert float(value_of(lab, "abs(run.angle - exact.angle).max()")) < 1e-6


def test_the_bench_swings_with_no_kernel(lab):
    bench = lab.run_cell("pl.bench()").locator(".pl-bench")
    expect(bench).to_be_visible()
    lab.page.evaluate("() => jupyterapp.serviceManager.sessions.shutdownAll()")
    drag_bob(bench, 20)
    period = pl.period(pl.Pendulum(), np.radians(20))
    expect(bench.locator(".pl-timer")).to_have_text(f"Period: {period:.4f} s")


def test_the_bench_by_keyboard_alone(lab):
    bench = lab.run_cell("bench = pl.bench()\nbench").locator(".pl-bench")
    bench.locator(".pl-pendulum-1 .pl-handle").focus()
    for key in ("Shift+ArrowRight", "ArrowUp", "ArrowRight", "Enter"):
        lab.page.keyboard.press(key)
    expect(bench.get_by_role("button", name="Pause")).to_be_visible()
    for key in ("Tab", "Enter"):
        lab.page.keyboard.press(key)
    expect(bench.get_by_role("button", name="Play")).to_be_focused()
    cells = lab.notebook.locator(".jp-Cell").count()
    for label, keys in [
        ("length L (m)", ["ArrowRight", "ArrowUp", "b"]),  # to JupyterLab, b is "new cell"
        ("World", ["ArrowDown"]),
        ("mass m (kg), typed", ["ControlOrMeta+a", "2", "Enter"]),
    ]:
        bench.get_by_label(label, exact=True).focus()
        for key in keys:
            lab.page.keyboard.press(key)
    expect(bench.get_by_label("mass m (kg)", exact=True)).to_have_value("2")
    assert lab.notebook.locator(".jp-Cell").count() == cells
    settings = "round(np.degrees(bench.angle), 9), bench.playing, bench.length, bench.gravity"
    assert value_of(lab, settings) == "42.0 False 1.02 24.8"


@pytest.mark.parametrize("link", ["link", "jslink"])
def test_a_slider_linked_to_the_bench(lab, link):
    output = lab.run_cell(
        "bench, slider = pl.bench(), ipywidgets.FloatSlider(1, min=0.5, max=2.5)\n"
        f"ipywidgets.{link}((slider, 'value'), (bench, 'length'))\n"
        "ipywidgets.VBox([slider, bench])"
    )
    expect(output.locator(".pl-bench")).to_be_visible()
    output.locator(".noUi-handle").press("End")
    expect(output.get_by_label("length L (m), typed")).to_have_value("2.5")
    output.get_by_label("length L (m)", exact=True).fill("0.7")
    expect(output.locator(".widget-readout")).to_have_text("0.70")


def test_a_fast_drag_leaves_no_backlog_and_nothing_jumps(lab):
    panel = lab.run_cell(
        "import time\nseen = []\n"
        "def slow(motion):\n"
        "    time.sleep(0.2)\n    seen.append(motion)\n    return f'L = {motion.model.length}'\n"
        "panel = pl.explore(pl.Pendulum(), 'length', readout=slow)\npanel"
    ).locator(".pl-panel")
    handle = panel.locator(".noUi-handle")
    handle.hover()
    panel.evaluate(
        """panel => {
            window.sizes = new Set();
            const watcher = new ResizeObserver(() => sizes.add(panel.offsetHeight));
            for (const part of [panel, panel.querySelector("img")]) watcher.observe(part);
        }"""
    )
    # Every move is made within one task, so that no machine is too slow to outrun the kernel.
    handle.evaluate(
        """handle => {
            const { x, y } = handle.getBoundingClientRect();
            const fire = (type, dx) => handle.dispatchEvent(
                new MouseEvent(type, { bubbles: true, buttons: 1, clientX: x + dx, clientY: y }));
            fire("mousedown", 0);
            for (let dx = 0; dx < 900; dx += 3) fire("mousemove", dx);
            fire("mouseup", 900);
        }"""
    )
    expect(panel).to_contain_text("L = 3.0")
    assert int(value_of(lab, "len(seen)")) < 10
    assert lab.page.evaluate("() => sizes.size") == 1
    shown = panel.locator("img").evaluate("async i => (await (await fetch(i.src)).blob()).size")
    assert int(value_of(lab, "len(panel._image.value)")) == shown


def test_a_panel_and_a_running_cell_leave_each_other_alone(lab):
    output = lab.run_cell("pl.explore(pl.Pendulum(), 'length', readout=lambda m: m.model)")
    expect(output.locator(".noUi-handle")).to_be_visible()
    busy = lab.run_cell(
        "import time\nax = pl.axes()\nprint('started', flush=True)\ntime.sleep(3)\n"
        "print('lines:', len(ax.lines))",
        wait=False,
    )
    expect(busy).to_contain_text("started")
    output.locator(".noUi-handle").press("End")
    expect(output).to_contain_text("length=3.0")
    expect(busy).to_contain_text("lines: 0")
    expect(busy.locator("img")).to_have_count(1)
    expect(output.locator("img")).to_have_count(1)


def test_a_panel_by_keyboard_alone(lab):
    panel = lab.run_cell(
        "pl.explore(pl.Pendulum(), 'gravity', presets={'Moon': {'gravity': 1.62}},\n"
        "           readout=lambda motion: f'g = {motion.model.gravity:g}.')"
    ).locator(".pl-panel")
    panel.locator(".noUi-handle").focus()
    for keys, gravity in [
        (["ArrowRight"], "9.9"),
        (["ArrowUp"], "10"),
        (["Tab", "Tab", "Enter"], "1.62"),
        (["Tab", "Tab", "Tab", "Space"], "9.80665"),
    ]:
        for key in keys:
            lab.page.keyboard.press(key)
        expect(panel).to_contain_text(f"g = {gravity}.")


def luminance(colour):
    channels = np.array(re.findall(r"[\d.]+", colour)[:3], dtype=float) / 255
    return channels**2.2 @ [0.2126, 0.7152, 0.0722]


@pytest.mark.parametrize(
    ("code", "text"),
    [
        ("pl.explore(pl.Pendulum())", ".widget-label"),
        ("pl.bench(second=pl.Pendulum())", ".pl-timer"),
    ],
)
def test_it_fits_a_projector_and_can_be_read_in_the_dark(lab, code, text):
    output = lab.run_cell(code)
    label = output.locator(text).first
    expect(label).to_be_visible()
    lab.command("apputils:change-theme", theme="JupyterLab Dark")
    try:
        lab.page.wait_for_function(
            "() => getComputedStyle(document.body).backgroundColor !== 'rgb(255, 255, 255)'"
            " && document.body.dataset.jpThemeLight === 'false'"
        )
        assert luminance(label.evaluate("label => getComputedStyle(label).color")) > 0.7
        assert output.bounding_box()["height"] < PROJECTOR["height"] - 120  # JupyterLab's bars
        clipped = (
            "labels => labels.filter(l => l.scrollWidth > l.clientWidth).map(l => l.innerText)"
        )
        assert output.locator(".widget-label, button").evaluate_all(clipped) == []
    finally:
        lab.command("apputils:change-theme", theme="JupyterLab Light")


def test_a_bifurcation_diagram_zooms_into_the_box(lab):
    model = "pl.Pendulum(gravity=1, damping=0.5, drive_frequency=2 / 3)"
    output = lab.run_cell(
        f"pl.bifurcation_diagram({model}, 'drive_torque', (1, 1.5), cycles=30, skip=20)"
    )
    image, handle = output.locator("img"), output.locator(".noUi-handle").first
    whole = image.get_attribute("src")
    handle.press("PageUp")
    expect(image).not_to_have_attribute("src", whole)
    output.get_by_role("button", name="Zoom in").click()
    expect(handle).to_have_attribute("aria-valuenow", "0.0")
    expect(image).not_to_have_attribute("src", whole)
