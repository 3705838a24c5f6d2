from django.dispatch import Signal

# Sent with `user`, after a change to what other people see of them.
renamed = Signal()
