from django.urls import path

from accounts.api import account, bots, follows, safety, tokens

urlpatterns = [
    path("users/", tokens.Users.as_view()),
    path("tokens/", tokens.SignIn.as_view()),
    path("account/", account.Account.as_view()),
    path("account/password/", account.Password.as_view()),
    path("account/email/", account.Email.as_view()),
    path("account/recovery-code/", account.RecoveryCode.as_view()),
    path("account/export/", account.Export.as_view()),
    path("account/close/", account.Close.as_view()),
    path("account/tokens/", tokens.OwnTokens.as_view()),
    path("account/tokens/<int:id>/", tokens.OwnToken.as_view()),
    path("account/bots/", bots.Bots.as_view()),
    path("account/bots/<str:name>/", bots.Bot.as_view()),
    path("account/bots/<str:name>/tokens/", bots.BotTokens.as_view()),
    path("account/bots/<str:name>/tokens/<int:id>/", bots.BotToken.as_view()),
    path("account/follows/", follows.Follows.as_view()),
    path("account/follows/<str:name>/", follows.Follow.as_view()),
    path("account/blocks/", safety.Blocks.as_view()),
    path("account/blocks/<str:name>/", safety.Block.as_view()),
    path("reports/", safety.Reports.as_view()),
]
