from docs.generate.pages import REFERENCE, render

REFERENCE.mkdir(exist_ok=True)
for name, text in render().items():
    (REFERENCE / name).write_text(text, encoding="utf-8", newline="\n")
