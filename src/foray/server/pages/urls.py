"""Every address of the site. Each needs a row in the tests' table of who may use it."""

from django.urls import URLPattern, path

from foray.server.pages import accounts, api, bots, errors, results, team_settings, watching
from foray.server.pages.organiser import ending, overview, people


def _results(root: str, is_final: bool) -> list[URLPattern]:
    stage = {"is_final": is_final}
    return [
        path(root, results.leaderboard, stage),
        path(f"{root}cross-table/", results.cross_table, stage),
        path(f"{root}teams/<int:team_id>/", results.team, stage),
        path(f"{root}teams/<int:team_id>/matches/", results.matches, stage),
        path(f"{root}teams/<int:team_id>/against/<int:opponent_id>/", results.pairing, stage),
        path(f"api/{root}standings", api.standings, stage),
    ]


urlpatterns = [
    *_results("", is_final=False),
    *_results("final/", is_final=True),
    path("final/knockout/", results.knockout),
    path("matches/<slug:id>/", watching.match),
    path("guide/", bots.guide, name="guide"),
    path("sign-in/", accounts.sign_in, name="sign-in"),
    path("sign-out/", accounts.sign_out, name="sign-out"),
    path("welcome/<str:secret>/", accounts.welcome),
    path("join/", accounts.join, name="join"),
    path("account/", accounts.account, name="account"),
    path("teams/<int:team_id>/bot/", bots.bot, name="bot"),
    path("teams/<int:team_id>/versions/<int:number>/", bots.version, name="version"),
    path("teams/<int:team_id>/versions/<int:number>/download/", bots.download, name="download"),
    path("teams/<int:team_id>/versions/<int:number>/restore/", bots.restore, name="restore"),
    path("teams/<int:team_id>/editor/", bots.editor, name="editor"),
    path("teams/<int:team_id>/draft/", bots.from_editor, name="draft"),
    path("teams/<int:team_id>/practice/", watching.ask, name="ask-practice"),
    path("teams/<int:team_id>/practice/<int:practice_id>/", watching.practice, name="practice"),
    path("teams/<int:team_id>/practice/<int:practice_id>/watch/", watching.watch_practice, name="watch-practice"),
    path("teams/<int:team_id>/settings/", team_settings.team_settings, name="team-settings"),
    path("teams/<int:team_id>/code/", team_settings.renew_code, name="renew-code"),
    path("teams/<int:team_id>/tokens/<int:token_id>/revoke/", team_settings.revoke, name="revoke"),
    path("organiser/", overview.overview, name="organiser"),
    path("organiser/settings/", overview.settings, name="settings"),
    path("organiser/people/", people.people, name="people"),
    path("organiser/people/invitations/", people.invitations, name="invitations"),
    path("organiser/people/<int:person_id>/", people.person, name="person"),
    path("organiser/people/<int:person_id>/link/", people.new_link, name="new-link"),
    path("organiser/people/<int:person_id>/remove/", people.remove, name="remove"),
    path("organiser/teams/", people.teams, name="teams"),
    path("organiser/teams/<int:team_id>/withdraw/", people.withdraw, name="withdraw"),
    path("organiser/end/", ending.end, name="end"),
    path("organiser/end/close/", ending.close, name="close"),
    path("organiser/end/again/", ending.replay_final, name="replay-final"),
    path("organiser/end/export/", ending.export, name="export"),
    path("organiser/end/thresholds/remove/", ending.remove_threshold, name="remove-threshold"),
    path("organiser/marks.csv", ending.marks, name="marks"),
    path("organiser/copies/", ending.copies, name="copies"),
    path("organiser/copies.csv", ending.copies_sheet, name="copies-sheet"),
    path("api/team", api.team),
    path("api/submissions", api.submit),
    path("api/submissions/<int:number>", api.submission),
]

handler400 = errors.bad_request
handler403 = errors.forbidden
handler404 = errors.not_found
handler500 = errors.server_error
