from django.urls import path

from reviewhub.web.views import accounts

urlpatterns = [
    path("sign-in", accounts.sign_in, name="sign-in"),
    path("sign-in/<slug:secret>", accounts.use_link, name="use-link"),
    path("welcome", accounts.welcome, name="welcome"),
    path("sign-out", accounts.sign_out, name="sign-out"),
    path("play", accounts.play_part, name="play-part"),
]
