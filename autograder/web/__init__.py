"""`xigua serve`: the teacher's web app, a Jupyter Server extension. It calls the same commands as the CLI."""


def _jupyter_server_extension_points() -> list[dict[str, object]]:
    from autograder.web.server import XiguaExtension

    return [{"module": "autograder.web.server", "app": XiguaExtension}]
