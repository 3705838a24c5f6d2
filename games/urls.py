from django.urls import URLPattern, URLResolver, include, path

from games.views import actions, doorstep, pad, pad_setup, pages, replay, review, saved_seats, scores, setup

table_routes = [
    path("", pages.game, name="game"),
    path("tv/", pages.tv, name="tv"),
    path("guest/", doorstep.join_as_guest, name="guest"),
    path("door/", doorstep.door, name="door"),
    path("newest/", doorstep.newest, name="newest"),
    path("claim/", doorstep.claim_saved_seat, name="claim"),
    path("still-asking/", doorstep.still_asking, name="still_asking"),
    path("save-seat/", saved_seats.save_seat, name="save_seat"),
    path("rules/", setup.table_rules, name="rules"),
    path("house/", setup.change_house_rules, name="house"),
    path("sheet/", scores.sheet, name="sheet"),
    path("scores.csv", scores.scores_csv, name="scores_csv"),
    path("replay/", replay.replay, name="replay"),
    path("review/", review.review, name="review"),
    path("pad/", pad.keep, name="pad"),
    path("pad/enter/", pad.enter, name="pad_enter"),
    path("pad/details/", pad_setup.details, name="pad_details"),
    path("pad/discard/", pad_setup.discard, name="pad_discard"),
    path("join/", actions.join, name="join"),
    path("leave/", actions.leave, name="leave"),
    path("bots/", actions.add_bot, name="add_bot"),
    path("remove/", actions.remove_seat, name="remove_seat"),
    path("move/", actions.move_seat, name="move_seat"),
    path("shuffle/", actions.shuffle_seats, name="shuffle"),
    path("coach/", actions.set_coached, name="coach"),
    path("coach-seat/", actions.allow_coach, name="coach_seat"),
    path("cancel/", actions.cancel, name="cancel"),
    path("start/", actions.start, name="start"),
    path("ask-to-start/", actions.ask_to_start, name="ask_to_start"),
    path("not-yet/", actions.not_yet, name="not_yet"),
    path("pause/", actions.pause, name="pause"),
    path("resume/", actions.resume, name="resume"),
    path("mind/", actions.mind_seat, name="mind"),
    path("hand-over/", actions.hand_over, name="hand_over"),
    path("back/", actions.come_back, name="back"),
    path("end/", actions.end_early, name="end"),
    path("last-round/", actions.make_last_round, name="last_round"),
    path("all-rounds/", actions.play_all_rounds, name="all_rounds"),
    path("wait/", actions.wait, name="wait"),
    path("stop-waiting/", actions.stop_waiting, name="stop_waiting"),
    path("let-in/", actions.let_in, name="let_in"),
    path("turn-away/", actions.turn_away, name="turn_away"),
    path("rematch/", actions.rematch, name="rematch"),
    path("options/", actions.set_options, name="options"),
]

game_routes: list[URLPattern | URLResolver] = [
    path("new/", setup.new_game, name="new"),
    path("practice/", setup.practice, name="practice"),
    path("pad/", pad_setup.new_pad, name="new_pad"),
    path("invitations/", pad_setup.answer, name="invitations"),
    path("<slug:code>/", include(table_routes)),
]

urlpatterns = [
    path("", include("games.history_urls")),  # First, or "history" would be read as a game's code.
    path("", pages.home, name="home"),
    path("rules/", setup.standard_rules, name="rules"),
    path("games/", include((game_routes, "games"))),
]
