"""A tournament as files: calendars, spreadsheets and game records."""
