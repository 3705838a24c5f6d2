from django.dispatch import Signal

# Sent in the transaction of a last card, for each member who had finished that deal with a lower score.
# With `family`, `day`, `user` (who is beaten) and `by`. A game is locked by then, so a receiver must not
# lock the family.
score_beaten = Signal()
