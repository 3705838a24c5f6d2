from django.dispatch import Signal

# Sent with `user`, after a change to what other people see of them.
renamed = Signal()

# Sent with `path` and `address`. A receiver returns True if that page invites newcomers.
invitation_claimed = Signal()
