from django.contrib import admin

from tournaments.admin.schedules import ScheduleAdmin
from tournaments.admin.tournaments import TournamentAdmin
from tournaments.models import Schedule, Tournament

admin.site.register(Tournament, TournamentAdmin)
admin.site.register(Schedule, ScheduleAdmin)
