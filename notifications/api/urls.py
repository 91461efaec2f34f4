from django.urls import path

from notifications.api import push, views

urlpatterns = [
    path("notifications/", views.Notifications.as_view()),
    path("notifications/read/", views.MarkRead.as_view()),
    path("notifications/settings/", push.Choices.as_view()),
    path("notifications/push/", push.PushState.as_view()),
    path("notifications/push/<int:subscription_id>/", push.PushSubscription.as_view()),
]
