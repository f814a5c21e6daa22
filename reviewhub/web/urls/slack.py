from django.urls import path

from reviewhub.web.views import slack

urlpatterns = [
    path("settings/slack", slack.overview, name="slack"),
    path("settings/slack/preview", slack.preview, name="slack-preview"),
    path("settings/slack/channels/add", slack.edit, name="add-slack-channel"),
    path("settings/slack/channels/<int:channel_id>", slack.edit, name="slack-channel"),
    path("settings/slack/channels/<int:channel_id>/remove", slack.remove, name="remove-slack-channel"),
    path("settings/slack/channels/<int:channel_id>/test", slack.send_test, name="test-slack-channel"),
    path("settings/slack/messages/<int:message_id>/retry", slack.retry, name="retry-slack-message"),
]
