"""The addresses that the shared templates ask for. `reverse` would be too slow for a table of a thousand rows."""

from functools import cached_property

from foray.server.teams.models import Team


class ServedLinks:
    def __init__(self, is_final: bool = False) -> None:
        self._root = "/final/" if is_final else "/"

    @cached_property
    def _ids(self) -> dict[str, int]:
        return dict(Team.objects.values_list("name", "pk"))

    def asset(self, name: str) -> str:
        return f"/static/{name}"

    def leaderboard(self) -> str:
        return self._root

    def entry(self, name: str) -> str:
        # A team that is renamed while the page is made has a dead link on that one page.
        return f"{self._root}teams/{self._ids.get(name, 0)}/"

    def matches(self, name: str, page: int = 1) -> str:
        return f"{self.entry(name)}matches/{_query(page)}"

    def pairing(self, first: str, second: str, page: int = 1) -> str:
        return f"{self.entry(first)}against/{self._ids.get(second, 0)}/{_query(page)}"

    def match(self, id: str) -> str:
        return f"/matches/{id}/"

    def cross_table(self, rows: int = 1, columns: int = 1) -> str:
        return f"{self._root}cross-table/" + (f"?rows={rows}&columns={columns}" if rows > 1 or columns > 1 else "")

    def bracket(self) -> str:
        return "/final/knockout/"


def _query(page: int) -> str:
    return f"?page={page}" if page > 1 else ""
