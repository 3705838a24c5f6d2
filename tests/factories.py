import factory

from accounts.models import User

PASSWORD = "seven cards each"


class UserFactory(factory.django.DjangoModelFactory):
    class Meta:
        model = User

    username = factory.Sequence(lambda n: f"player{n}")
    password = factory.django.Password(PASSWORD)
