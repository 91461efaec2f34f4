from django.contrib import admin

from accounts.admin.login import LimitedLoginForm
from accounts.admin.reports import ReportAdmin
from accounts.admin.users import UserAdmin
from accounts.models import Report, User

admin.site.login_form = LimitedLoginForm
admin.site.register(User, UserAdmin)
admin.site.register(Report, ReportAdmin)
