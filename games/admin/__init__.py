from games.admin import games, players

__all__ = ["games", "players"]
