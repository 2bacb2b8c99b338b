import numpy as np
from playwright.sync_api import expect

from ..lab.simulated import first_ten, swing, text_of

PICKER = "picker = pl.file_picker(lambda path: pl.fit_recording(pl.read_recording(path)))\npicker"


def upload(output, name, text):
    with output.page.expect_file_chooser() as chooser:
        output.get_by_role("button", name="Upload your file").click()
    chooser.value.set_files({"name": name, "mimeType": "text/csv", "buffer": text.encode()})


def test_a_file_larger_than_a_kernel_message_arrives_whole(lab):
    motion = swing(rate=25_000)
    text = text_of("t,angle", motion.time, motion.angle)
    assert len(text) > 12e6
    output = lab.run_cell(PICKER)
    upload(output, "long.csv", text)
    expect(output).to_contain_text(f"{first_ten():.5f}"[:-2])
    expect(output.locator("img")).to_be_visible()
    expect(lab.run_cell("picker.path.stat().st_size")).to_contain_text(str(len(text)))


def test_a_refusal_is_shown_and_names_stay_text(lab):
    output = lab.run_cell(PICKER)
    upload(output, "empty.csv", "")
    expect(output).to_contain_text("'empty.csv' is empty")
    time = np.arange(300) / 30
    upload(output, "../<i>.csv", text_of("t,<b>angle</b>", time, np.sin(3 * time) / 10))
    expect(output).to_contain_text("<b>angle</b>")
    expect(output).to_contain_text("_i_.csv")


def test_each_real_recording_of_the_lessons_is_one_click_away(real, open_lab):
    for lesson, answers in {
        "05_measuring_g": ["9.7397", "9.099", "half periods"],
        "06_compound_pendulum": ["I = 0.097"],
        "07_your_own_recording": ["1.672", "2.30"],
        "10_double_pendulum": ["dynamicslab"],
    }.items():
        lab = open_lab(f"{lesson}.ipynb")
        lab.run_all()
        picker = lab.notebook.locator(".pl-picker")
        buttons = picker.get_by_role("button", name="Real:")
        expect(buttons).to_have_count(len(answers))
        for button, answer in zip(buttons.all(), answers, strict=True):
            button.click()
            expect(picker).to_contain_text(answer)
            expect(picker).to_contain_text("Measured by")
            expect(picker.locator("img:visible")).to_have_count(int("06" not in lesson))
        assert lab.errors() == []
