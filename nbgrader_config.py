"""nbgrader's settings for this course. Add your own, such as an exchange or a late penalty, at the end."""

c = get_config()  # noqa: F821

c.CourseDirectory.course_id = "xigua"
c.ClearSolutions.code_stub = {"python": "# 在这里写你的代码\nraise NotImplementedError()"}
c.ClearSolutions.text_stub = "（在这里作答：单击这一行，按 Enter 键，把这句话换成你的回答，再按 Shift+Enter）"

# `nbgrader autograde` and Formgrader's Autograde button use xigua's confined engine.
c.Autograde.sanitize_preprocessors = ["autograder.grading.preprocessors.Withhold"]
c.Autograde.autograde_preprocessors = [
    "autograder.grading.preprocessors.ConfinedExecute",
    "nbgrader.preprocessors.SaveAutoGrades",
    "nbgrader.preprocessors.AssignLatePenalties",
]
c.Autograde.permissions = 644

# nbgrader's own feedback would otherwise print the hidden tests and their output.
c.GenerateFeedback.preprocessors = [
    "nbgrader.preprocessors.GetGrades",
    "autograder.grading.preprocessors.ClearHiddenOutputs",
    "nbgrader.preprocessors.ClearHiddenTests",
    "nbconvert.preprocessors.CSSHTMLHeaderPreprocessor",
]
