from django.urls import path

from reviewhub.web.views import accounts, own_account

urlpatterns = [
    path("sign-in", accounts.sign_in, name="sign-in"),
    path("sign-in/github", accounts.leave_for_github, name="github-sign-in"),
    path("sign-in/github/callback", accounts.return_from_github, name="github-callback"),
    path("sign-in/<slug:secret>", accounts.use_link, name="use-link"),
    path("welcome", accounts.welcome, name="welcome"),
    path("sign-out", accounts.sign_out, name="sign-out"),
    path("play", accounts.play_part, name="play-part"),
    path("profile", own_account.own_profile, name="own-profile"),
    path("account", own_account.account, name="account"),
    path("account/disconnect", own_account.disconnect_github, name="github-disconnect"),
    path("account/tokens/<int:token_id>/revoke", own_account.revoke_token, name="revoke-token"),
]
