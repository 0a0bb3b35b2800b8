"""Sphinx's settings."""

project = html_title = "Token School"
language = "en"
extensions = ["myst_nb", "sphinx_copybutton", "sphinx.ext.githubpages", "grader.site.links"]

nb_execution_mode = "off"
myst_all_links_external = True  # grader.site.links resolves them, those inside outputs too
smartquotes = False  # in this course, it matters which character a quotation mark is
highlight_language = "none"

html_theme = "furo"
html_static_path = ["static"]
html_favicon = "static/icon.svg"
html_css_files = ["site.css"]
html_js_files = ["guesses.js", "quizzes.js", "page.js"]
html_copy_source = html_show_copyright = html_use_index = False
html_theme_options = {
    "top_of_page_buttons": [],
    "light_css_variables": {
        "color-brand-primary": "#005c99",
        "color-brand-content": "#005c99",
        "color-brand-visited": "#005c99",
    },
    "dark_css_variables": {
        "color-brand-primary": "#85c6f5",
        "color-brand-content": "#85c6f5",
        "color-brand-visited": "#85c6f5",
    },
}
pygments_style, pygments_dark_style = "a11y-light", "github-dark"
copybutton_selector = "div:not(.output) > div.highlight > pre"
