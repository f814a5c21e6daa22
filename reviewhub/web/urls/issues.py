from django.urls import path

from reviewhub.web.views import issue, issue_queue

urlpatterns = [
    path("issues", issue_queue.queue, name="issues"),
    path("issues/<int:number>", issue.issue, name="issue"),
]
