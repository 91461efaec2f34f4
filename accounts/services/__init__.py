"""Everything that changes an account. Pages, the API and the admin site all call these."""
