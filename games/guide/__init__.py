"""The guided first game: three fixed rounds, replayed from the learner's moves. Nothing is stored."""
