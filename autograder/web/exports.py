"""The term's workbook, the filled copy of the teacher's sheet, and the archive."""

from pathlib import Path

from autograder.commands.export import export_grades
from autograder.commands.grades import list_graded_assignments
from autograder.commands.review import list_pending_students
from autograder.commands.status import get_title
from autograder.errors import XiguaError
from autograder.io.spreadsheets import read_tables, split_table
from autograder.reporting.export_errors import CellConflictError, ColumnChoiceError, SheetChoiceError
from autograder.reporting.sheet_columns import list_columns, list_selectors
from autograder.web import tasks
from autograder.web.jobs import hide_upload_directories
from autograder.web.pages import PageHandler
from autograder.web.uploads import LIMITS_BY_KIND


class ExportBaseHandler(PageHandler):
    def list_pending_assignments(self) -> list[str]:
        return [name for name in list_graded_assignments(self.course) if list_pending_students(self.course, name)]

    def require_current_grades(self) -> None:
        self.state.runner.require_idle()
        if names := self.list_pending_assignments():
            raise XiguaError(f"{'、'.join(names)} 有核对的决定还没有生效。请刷新页面，等成绩更新之后再导出。")


class ExportHandler(ExportBaseHandler):
    def get(self) -> None:
        self.render_page(
            "export.html",
            title="导出成绩",
            titles={name: get_title(self.course, name) for name in list_graded_assignments(self.course)},
            selected_name=self.get_query_argument("assignment", ""),
            pending_names=self.list_pending_assignments(),
            limits=LIMITS_BY_KIND,
        )

    async def post(self) -> None:
        """Writes the workbook."""
        self.require_current_grades()
        auto_only = bool(self.get_body_argument("auto_only", ""))
        summary = await self.run_blocking(export_grades, self.course, [], auto_only=auto_only)
        self.render_fragment("export_result.html", summary=summary)


class FillSheetHandler(ExportBaseHandler):
    async def post(self) -> None:
        """Answers with the filled copy, or with what the teacher has to choose before posting again."""
        self.require_current_grades()
        if not (sheet_path := self.get_upload_path("sheet")):
            raise XiguaError("请选择要填写的成绩表。")
        try:
            await self._fill_sheet(sheet_path)
        except XiguaError as error:
            raise XiguaError(hide_upload_directories(str(error), [sheet_path])) from None

    async def _fill_sheet(self, sheet_path: Path) -> None:
        name, column = self.get_body_argument("assignment"), self.get_body_argument("column", None)
        choices = {"name": name, "column": column, "sheets": self.get_body_arguments("sheets")}
        if column is None or self.get_body_argument("restart", ""):
            columns = await self.run_blocking(_list_column_selectors, sheet_path)
            self.render_fragment("export_choice.html", name=name, column="", sheets=[], columns=columns)
            return
        try:
            summary = await self.run_blocking(
                export_grades,
                self.course,
                [name],
                sheet_path,
                column,
                auto_only=bool(self.get_body_argument("auto_only", "")),
                sheets=self.get_body_arguments("sheets"),
                add_column=not column,
                overwrite=bool(self.get_body_argument("overwrite", "")),
            )
        except ColumnChoiceError as error:
            self.render_fragment("export_choice.html", **choices, columns=error.candidates)
        except SheetChoiceError as error:
            self.render_fragment("export_choice.html", **choices, sheet_candidates=error.candidates)
        except CellConflictError as error:
            self.render_fragment("export_choice.html", **choices, conflicts=error.conflicts)
        else:
            self.render_fragment("export_result.html", summary=summary)


class ArchiveHandler(ExportBaseHandler):
    def post(self) -> None:
        self.require_current_grades()
        self.start_job("生成归档材料", "", tasks.run_archive)


def _list_column_selectors(sheet_path: Path) -> list[str]:
    blocks = [list_columns(block) for table in read_tables(sheet_path) for block in split_table(table)]
    return list(dict.fromkeys(selector for columns in blocks for selector in list_selectors(columns, columns)))
